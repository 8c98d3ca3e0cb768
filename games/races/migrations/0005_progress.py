from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("races", "0004_room_codes")]

    operations = [
        migrations.AddField("entry", "progress", models.PositiveSmallIntegerField(default=0)),
        # Replaying every log would take too long, and the next move of a running race sets the true figure.
        migrations.RunSQL("UPDATE races_entry SET progress = home * 100 / 52 WHERE seq > 0", migrations.RunSQL.noop),
    ]
