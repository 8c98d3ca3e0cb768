import django.db.models.deletion
from django.db import migrations, models

import games.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("deals", "0001_initial"),
        ("players", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ready", models.BooleanField(default=False)),
                ("held", models.BooleanField(default=False)),
                ("left", models.BooleanField(default=False)),
                ("seq", models.PositiveIntegerField(default=0)),
                ("home", models.PositiveSmallIntegerField(default=0)),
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
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="entries", to="players.player"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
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
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="challenge", to="races.entry"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Move",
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
                        ],
                        default="race",
                        max_length=10,
                    ),
                ),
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
                ("public", models.BooleanField(default=False)),
                ("open_boards", models.BooleanField(default=False)),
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
                ("created_at", models.BigIntegerField(default=games.clock.now_ms)),
                ("starts_at", models.BigIntegerField(blank=True, null=True)),
                ("finished_at", models.BigIntegerField(blank=True, null=True)),
                ("due_at", models.BigIntegerField(blank=True, db_index=True, null=True)),
                (
                    "challenge",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="races",
                        to="races.challenge",
                    ),
                ),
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
            ],
        ),
        migrations.AddField(
            model_name="entry",
            name="race",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="races.race"
            ),
        ),
        migrations.CreateModel(
            name="Room",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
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
                    "owner",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="players.player"
                    ),
                ),
                ("removed", models.ManyToManyField(blank=True, related_name="+", to="players.player")),
            ],
        ),
        migrations.AddField(
            model_name="race",
            name="room",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="races", to="races.room"),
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
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("race", "player"), name="one_seat_per_player"),
        ),
        migrations.AddIndex(
            model_name="race",
            index=models.Index(
                condition=models.Q(("public", True)), fields=["-finished_at"], name="recent_public_races"
            ),
        ),
        migrations.AddConstraint(
            model_name="sighting",
            constraint=models.UniqueConstraint(fields=("player", "deal"), name="one_sighting_per_deal"),
        ),
    ]
