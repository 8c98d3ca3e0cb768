import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("races", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="PostMortem",
            fields=[
                (
                    "race",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="post_mortem",
                        serialize=False,
                        to="races.race",
                    ),
                ),
                ("study", models.JSONField(blank=True, null=True)),
                ("claimed_until", models.BigIntegerField(default=0)),
            ],
        ),
    ]
