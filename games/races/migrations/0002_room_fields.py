import django.db.models.deletion
from django.db import migrations, models

import games.clock


class Migration(migrations.Migration):
    dependencies = [("players", "0001_initial"), ("races", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("in", "In"), ("out", "Out"), ("left", "Left"), ("removed", "Removed")],
                        default="in",
                        max_length=8,
                    ),
                ),
                ("changed_at", models.BigIntegerField(default=games.clock.now_ms)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="memberships", to="players.player"
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="members",
                        to="races.room",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("room", "player"), name="one_membership_per_room")]
            },
        ),
        migrations.AddField("room", "code", models.CharField(max_length=8, default="")),
        migrations.AddField("race", "match", models.PositiveIntegerField(default=1)),
        migrations.AddField(
            "race",
            "series",
            models.CharField(
                choices=[("open", "Open"), ("best_of", "Best Of"), ("points", "Points")], default="open", max_length=8
            ),
        ),
        migrations.AddField("race", "length", models.PositiveSmallIntegerField(blank=True, null=True)),
        migrations.AddField("race", "last_call_s", models.PositiveSmallIntegerField(blank=True, null=True)),
        migrations.AddField("race", "last_call_ms", models.PositiveIntegerField(blank=True, null=True)),
        migrations.AddField("race", "fresh", models.BooleanField(default=True)),
        migrations.AddField(
            "race", "scoring", models.PositiveSmallIntegerField(choices=[(1, "First"), (2, "Second")], default=2)
        ),
        migrations.AddField("race", "attended_at", models.BigIntegerField(default=games.clock.now_ms)),
        migrations.AddField("entry", "away", models.BooleanField(default=False)),
        migrations.AddField("entry", "idle", models.BooleanField(default=False)),
        migrations.AddField("entry", "head_start", models.PositiveIntegerField(default=0)),
        migrations.AddField(
            "entry",
            "played_as",
            models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="players.player",
            ),
        ),
    ]
