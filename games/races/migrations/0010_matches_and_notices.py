import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("races", "0001_squashed_0009"),
    ]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="original",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="ghosts",
                to="races.entry",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="par_chosen",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="entry",
            name="par_ms",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="race",
            name="against_person",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="race",
            name="extended_ms",
            field=models.PositiveIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="race",
            name="handicap",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="race",
            name="kind",
            field=models.CharField(
                choices=[
                    ("race", "Race"),
                    ("quick", "Quick"),
                    ("practice", "Practice"),
                    ("daily", "Daily"),
                    ("challenge", "Challenge"),
                    ("event", "Event"),
                    ("window", "Window"),
                    ("match", "Match"),
                    ("recorded", "Recorded"),
                ],
                default="race",
                max_length=10,
            ),
        ),
    ]
