"""A new site runs this one. A site that has run some of those that it replaces goes on through the rest of them."""

import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    replaces = [
        ("standings", "0001_initial"),
        ("standings", "0002_verdict_fields"),
        ("standings", "0003_fill_verdicts"),
        ("standings", "0004_verdict_indexes"),
        ("standings", "0005_event_kinds"),
        ("standings", "0006_unfiled"),
        ("standings", "0007_difficulty"),
        ("standings", "0008_fill_difficulty"),
        ("standings", "0009_progress"),
        ("standings", "0010_held_runs"),
    ]

    initial = True

    dependencies = [
        ("races", "0001_squashed_0009"),
    ]

    operations = [
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="flag",
                        serialize=False,
                        to="races.entry",
                    ),
                ),
                ("mean_ms", models.PositiveIntegerField(verbose_name="mean ms a move")),
                ("median_ms", models.PositiveIntegerField(verbose_name="median ms between moves")),
                (
                    "review",
                    models.CharField(
                        choices=[("pending", "Pending"), ("cleared", "Cleared"), ("rejected", "Rejected")],
                        db_index=True,
                        default="pending",
                        max_length=10,
                    ),
                ),
            ],
            options={
                "verbose_name": "flagged run",
            },
        ),
        migrations.CreateModel(
            name="Ladder",
            fields=[
                ("game", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("stale_from", models.BigIntegerField(blank=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Unfiled",
            fields=[
                (
                    "race",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="races.race",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Finish",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="finish",
                        serialize=False,
                        to="races.entry",
                    ),
                ),
                ("game", models.CharField(max_length=32)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("race", "Race"),
                            ("quick", "Quick"),
                            ("practice", "Practice"),
                            ("daily", "Daily"),
                            ("challenge", "Challenge"),
                            ("event", "Event"),
                            ("window", "Window"),
                        ],
                        max_length=10,
                    ),
                ),
                ("autoplay", models.BooleanField()),
                ("finished_at", models.BigIntegerField()),
                ("hidden_until", models.BigIntegerField()),
                ("difficulty", models.CharField(blank=True, db_default="", max_length=8)),
                ("solver_moves", models.PositiveIntegerField(db_default=0)),
                (
                    "result",
                    models.CharField(
                        choices=[
                            ("won", "Won"),
                            ("blocked", "Blocked"),
                            ("resigned", "Resigned"),
                            ("timeout", "Timeout"),
                        ],
                        max_length=10,
                    ),
                ),
                ("place", models.PositiveSmallIntegerField()),
                ("home", models.PositiveSmallIntegerField()),
                ("progress", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("moves", models.PositiveIntegerField()),
                ("time_ms", models.PositiveIntegerField(blank=True, null=True)),
                ("contested", models.BooleanField()),
                ("won", models.BooleanField(default=False)),
                ("first_sight", models.BooleanField()),
                ("assisted", models.BooleanField()),
                ("held", models.BooleanField()),
                ("ranked", models.BooleanField()),
                ("rated", models.BooleanField()),
                ("day", models.DateField(blank=True, null=True)),
                ("idle", models.BooleanField(default=False)),
                ("ceiling", models.FloatField(blank=True, null=True)),
                ("before", models.FloatField(default=1500.0)),
                ("rating", models.FloatField(default=1500.0)),
                ("deviation", models.FloatField(default=200.0)),
                ("rated_races", models.PositiveIntegerField(default=0)),
                (
                    "deal",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="deals.deal"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="finishes",
                        to="players.player",
                    ),
                ),
                (
                    "race",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="finishes",
                        to="races.race",
                    ),
                ),
                (
                    "rated_as",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "finishes",
                "indexes": [
                    models.Index(fields=["race", "player", "place"], name="finishes_of_race"),
                    models.Index(
                        fields=["player", "finished_at", "race", "game", "kind", "result", "won", "contested", "rated"],
                        name="finishes_of_player",
                    ),
                    models.Index(
                        fields=["player", "game", "autoplay", "time_ms", "first_sight", "assisted", "held", "day"],
                        name="times_of_player",
                    ),
                    models.Index(
                        condition=models.Q(("rated", True)), fields=["game", "finished_at", "race"], name="rating_order"
                    ),
                    models.Index(
                        condition=models.Q(("rated", True)),
                        fields=["rated_as", "game", "finished_at", "race", "rated_races", "rating", "rated"],
                        name="rating_history",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("board", models.CharField(max_length=64)),
                ("score", models.BigIntegerField()),
                ("since", models.BigIntegerField()),
                ("until", models.BigIntegerField()),
                (
                    "finish",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="records", to="standings.finish"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["board", "score", "until", "player", "since"], name="board_order"),
                    models.Index(fields=["player", "board", "until", "since", "score"], name="records_of_player"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Rivalry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("races", models.PositiveIntegerField()),
                ("wins", models.PositiveIntegerField()),
                ("losses", models.PositiveIntegerField()),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="players.player",
                    ),
                ),
                (
                    "rival",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="players.player"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "rivalries",
                "indexes": [models.Index(fields=["player", "-races", "rival"], name="closest_rivals")],
                "constraints": [models.UniqueConstraint(fields=("player", "rival"), name="one_score_per_rival")],
            },
        ),
    ]
