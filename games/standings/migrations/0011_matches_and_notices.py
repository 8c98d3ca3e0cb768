from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("standings", "0001_squashed_0010"),
    ]

    operations = [
        migrations.AddField(
            model_name="finish",
            name="by_ghost",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AlterField(
            model_name="finish",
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
                max_length=10,
            ),
        ),
    ]
