import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("standings", "0003_fill_verdicts")]

    operations = [
        migrations.AlterField(
            "finish",
            "rated_as",
            models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="players.player"
            ),
        ),
        migrations.AddIndex(
            "finish",
            models.Index(
                fields=["player", "finished_at", "race", "game", "kind", "result", "won", "contested", "rated"],
                name="finishes_of_player",
            ),
        ),
        migrations.AddIndex(
            "finish",
            models.Index(
                condition=models.Q(("rated", True)),
                fields=["rated_as", "game", "finished_at", "race", "rated_races", "rating", "rated"],
                name="rating_history",
            ),
        ),
    ]
