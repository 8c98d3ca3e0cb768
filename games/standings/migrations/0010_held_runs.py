"""A run that was rejected earlier stays merely held, so that the ratings which rest on it do not move."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("standings", "0009_progress"), ("races", "0007_clock_and_places")]

    operations = [
        migrations.RunSQL(
            "UPDATE races_entry SET review = 'held' "
            "WHERE id IN (SELECT entry_id FROM standings_flag WHERE review <> 'cleared')",
            migrations.RunSQL.noop,
        )
    ]
