from django.db import migrations, models

import games.races.codes


class Migration(migrations.Migration):
    dependencies = [("races", "0003_join_rooms")]

    operations = [
        migrations.AlterField(
            "room", "code", models.CharField(default=games.races.codes.new_race_code, max_length=8, unique=True)
        ),
        migrations.RemoveField("room", "series"),
        migrations.RemoveField("room", "length"),
        migrations.RemoveField("room", "removed"),
        migrations.RemoveField("entry", "left"),
        migrations.AddIndex(
            "entry", models.Index(condition=models.Q(("result", "")), fields=["player"], name="unfinished_runs")
        ),
    ]
