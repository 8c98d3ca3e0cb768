"""A new site runs this one. A site that has run some of those that it replaces goes on through the rest of them."""

import django.db.models.deletion
from django.db import migrations, models

import games.clock
import games.races.codes


class Migration(migrations.Migration):
    replaces = [
        ("races", "0001_initial"),
        ("races", "0002_room_fields"),
        ("races", "0003_join_rooms"),
        ("races", "0004_room_codes"),
        ("races", "0005_progress"),
        ("races", "0006_events"),
        ("races", "0007_clock_and_places"),
        ("races", "0008_unfinished_races"),
        ("races", "0009_plainer_names"),
    ]

    initial = True

    dependencies = [
        ("deals", "0003_sealed_deals"),
        ("players", "0003_blocks_and_words"),
    ]

    operations = [
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.BigIntegerField(default=games.clock.now_ms)),
            ],
        ),
        migrations.CreateModel(
            name="Room",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(default=games.races.codes.new_race_code, max_length=8, unique=True)),
                ("heirs_up_to", models.BigIntegerField(blank=True, null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="players.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Race",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=8, unique=True)),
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
                        default="race",
                        max_length=10,
                    ),
                ),
                ("series_number", models.PositiveIntegerField(db_column="match", default=1)),
                ("round", models.PositiveIntegerField(default=1)),
                ("rematch", models.BooleanField(default=False)),
                ("game", models.CharField(max_length=32)),
                ("secret", models.BooleanField(default=True)),
                ("difficulty", models.CharField(blank=True, max_length=8)),
                ("seats", models.PositiveSmallIntegerField(default=2)),
                ("autoplay", models.BooleanField(default=True)),
                ("undo", models.BooleanField(default=True)),
                ("countdown_s", models.PositiveSmallIntegerField(default=3)),
                ("time_limit_s", models.PositiveSmallIntegerField(default=900)),
                ("last_call_s", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("public", models.BooleanField(default=False)),
                ("open_boards", models.BooleanField(default=False)),
                (
                    "series",
                    models.CharField(
                        choices=[("open", "Open"), ("best_of", "Best Of"), ("points", "Points")],
                        default="open",
                        max_length=8,
                    ),
                ),
                ("length", models.PositiveSmallIntegerField(blank=True, null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("countdown", "Countdown"),
                            ("running", "Running"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("version", models.PositiveIntegerField(default=1)),
                ("voided", models.BooleanField(default=False)),
                ("fresh", models.BooleanField(default=True)),
                (
                    "scoring",
                    models.PositiveSmallIntegerField(choices=[(1, "First"), (2, "Second"), (3, "Third")], default=3),
                ),
                ("created_at", models.BigIntegerField(default=games.clock.now_ms)),
                ("attended_at", models.BigIntegerField(default=games.clock.now_ms)),
                ("starts_at", models.BigIntegerField(blank=True, null=True)),
                ("last_call_ms", models.PositiveIntegerField(blank=True, null=True)),
                ("finished_at", models.BigIntegerField(blank=True, null=True)),
                ("due_at", models.BigIntegerField(blank=True, db_index=True, null=True)),
                ("places_due_at", models.BigIntegerField(blank=True, null=True)),
                ("outage_from_ms", models.IntegerField(blank=True, null=True)),
                ("outage_until_ms", models.IntegerField(blank=True, null=True)),
                ("ended_in_outage", models.BooleanField(db_default=False, default=False)),
                (
                    "deal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="races", to="deals.deal"
                    ),
                ),
                (
                    "host",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="players.player"
                    ),
                ),
                (
                    "next",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="races.race",
                    ),
                ),
                (
                    "room",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="races", to="races.room"
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("public", True)), fields=["-finished_at"], name="recent_public_races"
                    ),
                    models.Index(
                        condition=models.Q(("places_due_at__isnull", False)),
                        fields=["places_due_at"],
                        name="places_due",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ready", models.BooleanField(default=False)),
                ("held", models.BooleanField(default=False)),
                ("away", models.BooleanField(default=False)),
                ("seq", models.PositiveIntegerField(default=0)),
                ("home", models.PositiveSmallIntegerField(default=0)),
                ("progress", models.PositiveSmallIntegerField(default=0)),
                (
                    "result",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("won", "Won"),
                            ("blocked", "Blocked"),
                            ("resigned", "Resigned"),
                            ("timeout", "Timeout"),
                        ],
                        max_length=10,
                    ),
                ),
                ("ended_ms", models.PositiveIntegerField(blank=True, null=True)),
                ("place", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("first_sight", models.BooleanField(default=False)),
                ("assisted", models.BooleanField(default=False)),
                ("head_start", models.PositiveIntegerField(default=0)),
                ("idle", models.BooleanField(default=False)),
                (
                    "review",
                    models.CharField(
                        blank=True,
                        choices=[("held", "Held"), ("rejected", "Rejected")],
                        db_default="",
                        default="",
                        max_length=8,
                    ),
                ),
                (
                    "played_as",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="players.player",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="players.player"
                    ),
                ),
                (
                    "race",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="races.race",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "indexes": [
                    models.Index(condition=models.Q(("result", "")), fields=["player"], name="unfinished_runs")
                ],
                "constraints": [models.UniqueConstraint(fields=("race", "player"), name="one_seat_per_player")],
            },
        ),
        migrations.CreateModel(
            name="HintLine",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="hint_line",
                        serialize=False,
                        to="races.entry",
                    ),
                ),
                ("moves", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Script",
            fields=[
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="script",
                        serialize=False,
                        to="races.entry",
                    ),
                ),
                ("steps", models.JSONField()),
                (
                    "result",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("won", "Won"),
                            ("blocked", "Blocked"),
                            ("resigned", "Resigned"),
                            ("timeout", "Timeout"),
                        ],
                        max_length=10,
                    ),
                ),
                ("ended_ms", models.PositiveIntegerField(blank=True, null=True)),
                ("due_at", models.BigIntegerField(blank=True, db_index=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Challenge",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("code", models.CharField(max_length=12, unique=True)),
                ("results_seen", models.PositiveIntegerField(db_default=0, default=0)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="challenge", to="races.entry"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LoggedMove",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "entry_id", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("seq", models.PositiveIntegerField()),
                ("move", models.CharField(max_length=8)),
                ("time_ms", models.PositiveIntegerField()),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="races.entry",
                    ),
                ),
            ],
            options={
                "verbose_name": "move",
                "db_table": "races_move",
            },
        ),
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
                "constraints": [models.UniqueConstraint(fields=("room", "player"), name="one_membership_per_room")],
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "deal",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="deals.deal"),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sightings",
                        to="players.player",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("player", "deal"), name="one_sighting_per_deal")],
            },
        ),
        migrations.AddField(
            model_name="race",
            name="challenge",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="races",
                to="races.challenge",
            ),
        ),
    ]
