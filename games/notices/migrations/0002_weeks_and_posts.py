from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notices", "0001_matches_and_notices"),
    ]

    operations = [
        migrations.AlterField(
            model_name="mute",
            name="kind",
            field=models.CharField(
                choices=[
                    ("your_turn", "Your Turn"),
                    ("invited", "Invited"),
                    ("beaten", "Beaten"),
                    ("rated", "Rated"),
                    ("event_soon", "Event Soon"),
                    ("event_result", "Event Result"),
                    ("moderation", "Moderation"),
                    ("club", "Club"),
                ],
                max_length=12,
            ),
        ),
        migrations.AlterField(
            model_name="notice",
            name="kind",
            field=models.CharField(
                choices=[
                    ("your_turn", "Your Turn"),
                    ("invited", "Invited"),
                    ("beaten", "Beaten"),
                    ("rated", "Rated"),
                    ("event_soon", "Event Soon"),
                    ("event_result", "Event Result"),
                    ("moderation", "Moderation"),
                    ("club", "Club"),
                ],
                max_length=12,
            ),
        ),
    ]
