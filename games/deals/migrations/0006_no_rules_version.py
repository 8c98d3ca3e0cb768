from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("deals", "0005_owed_verdicts"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="deal",
            name="rules_version",
        ),
        migrations.RemoveField(
            model_name="pooleddeal",
            name="rules_version",
        ),
    ]
