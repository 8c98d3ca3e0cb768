from django.db import migrations, models

import games.clock


class Migration(migrations.Migration):
    dependencies = [
        ("deals", "0003_sealed_deals"),
        ("players", "0003_blocks_and_words"),
        ("races", "0006_events"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.BigIntegerField(default=games.clock.now_ms)),
            ],
        ),
        migrations.AddField(
            model_name="entry",
            name="review",
            field=models.CharField(
                blank=True,
                choices=[("held", "Held"), ("rejected", "Rejected")],
                db_default="",
                default="",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="race",
            name="ended_in_outage",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="race",
            name="outage_from_ms",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="race",
            name="outage_until_ms",
            field=models.IntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="race",
            name="places_due_at",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="room",
            name="heirs_up_to",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AlterField(
            model_name="race",
            name="scoring",
            field=models.PositiveSmallIntegerField(choices=[(1, "First"), (2, "Second"), (3, "Third")], default=3),
        ),
        migrations.AddIndex(
            model_name="race",
            index=models.Index(
                condition=models.Q(("places_due_at__isnull", False)), fields=["places_due_at"], name="places_due"
            ),
        ),
    ]
