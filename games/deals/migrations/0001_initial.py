import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="PooledDeal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game", models.CharField(max_length=32)),
                ("rules_version", models.PositiveSmallIntegerField()),
                ("number", models.PositiveIntegerField()),
                (
                    "difficulty",
                    models.CharField(choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")], max_length=8),
                ),
                ("solution", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Deal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game", models.CharField(max_length=32)),
                ("number", models.PositiveIntegerField()),
                ("layout", models.JSONField()),
                ("rules_version", models.PositiveSmallIntegerField()),
                (
                    "verdict",
                    models.CharField(
                        choices=[("winnable", "Winnable"), ("unwinnable", "Unwinnable"), ("unknown", "Unknown")],
                        default="unknown",
                        max_length=12,
                    ),
                ),
                ("solution", models.TextField(blank=True)),
                (
                    "difficulty",
                    models.CharField(
                        blank=True, choices=[("easy", "Easy"), ("medium", "Medium"), ("hard", "Hard")], max_length=8
                    ),
                ),
                ("in_catalogue", models.BooleanField(default=False)),
                ("hidden_until", models.BigIntegerField(default=0)),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("game", "number"), name="one_deal_per_number")],
            },
        ),
        migrations.CreateModel(
            name="DailyDeal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("game", models.CharField(max_length=32)),
                ("day", models.DateField()),
                (
                    "deal",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="daily", to="deals.deal"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("game", "day"), name="one_daily_deal_per_day")],
            },
        ),
    ]
