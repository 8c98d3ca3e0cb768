from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("standings", "0008_fill_difficulty"),
    ]

    operations = [
        migrations.AddField(
            model_name="finish",
            name="progress",
            field=models.PositiveSmallIntegerField(blank=True, null=True),
        ),
    ]
