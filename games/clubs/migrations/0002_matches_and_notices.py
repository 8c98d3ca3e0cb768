from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="entrant",
            name="reminded_of",
            field=models.BigIntegerField(blank=True, null=True),
        ),
    ]
