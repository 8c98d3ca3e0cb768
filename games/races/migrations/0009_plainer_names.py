"""New names in Python. The tables and columns stay as they are."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("races", "0008_unfinished_races")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RenameModel("Move", "LoggedMove"),
                migrations.AlterModelTable("LoggedMove", "races_move"),
                migrations.AlterModelOptions("LoggedMove", {"verbose_name": "move"}),
                migrations.RenameField("race", "match", "series_number"),
                migrations.AlterField(
                    "race", "series_number", models.PositiveIntegerField(db_column="match", default=1)
                ),
            ]
        )
    ]
