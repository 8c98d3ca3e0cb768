import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("standings", "0001_initial")]

    operations = [
        migrations.RemoveIndex("finish", "finishes_of_player"),
        migrations.RemoveIndex("finish", "rating_history"),
        migrations.AddField("finish", "won", models.BooleanField(default=False)),
        migrations.AddField("finish", "idle", models.BooleanField(default=False)),
        migrations.AddField("finish", "ceiling", models.FloatField(blank=True, null=True)),
        migrations.AddField(
            "finish",
            "rated_as",
            models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="players.player",
            ),
        ),
    ]
