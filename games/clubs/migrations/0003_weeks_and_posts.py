import django.db.models.deletion
from django.db import migrations, models

import games.clock
import games.clubs.models


class Migration(migrations.Migration):
    dependencies = [
        ("clubs", "0002_matches_and_notices"),
        ("players", "0004_barred_names"),
        ("races", "0010_matches_and_notices"),
    ]

    operations = [
        migrations.AddField(
            model_name="club",
            name="daily_game",
            field=models.CharField(blank=True, max_length=32),
        ),
        migrations.AddField(
            model_name="club",
            name="posted_day",
            field=models.DateField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="club",
            name="room",
            field=models.ForeignKey(
                blank=True, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="races.room"
            ),
        ),
        migrations.AddField(
            model_name="entrant",
            name="entered_at",
            field=models.BigIntegerField(default=games.clock.now_ms),
        ),
        migrations.AddField(
            model_name="entrant",
            name="missed",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="event",
            name="announced_start",
            field=models.BigIntegerField(blank=True, null=True),
        ),
        migrations.AddField(
            model_name="event",
            name="screen_key",
            field=models.CharField(blank=True, max_length=12),
        ),
        migrations.AddField(
            model_name="event",
            name="series",
            field=models.CharField(blank=True, max_length=9),
        ),
        migrations.AddField(
            model_name="event",
            name="turn",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="event",
            name="usual_terms",
            field=models.JSONField(blank=True, default=dict),
        ),
        migrations.AddField(
            model_name="membership",
            name="calendar_number",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.CharField(max_length=2000)),
                ("format", models.CharField(max_length=8)),
                ("secret", models.CharField(default=games.clubs.models.new_webhook_secret, max_length=40)),
                ("muted", models.JSONField(default=list)),
                ("active", models.BooleanField(default=True)),
                ("language", models.CharField(max_length=20)),
                ("origin", models.CharField(max_length=300)),
                ("last_status", models.PositiveSmallIntegerField(blank=True, null=True)),
                ("last_at", models.BigIntegerField(blank=True, null=True)),
                (
                    "club",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="webhooks", to="clubs.club"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.BigIntegerField(db_index=True, default=games.clock.now_ms)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                ("type", models.CharField(max_length=20)),
                ("data", models.JSONField()),
                ("created_at", models.BigIntegerField(default=games.clock.now_ms)),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="posts", to="clubs.webhook"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Week",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("monday", models.DateField()),
                ("game", models.CharField(max_length=32)),
                ("starts_at", models.BigIntegerField()),
                ("due_at", models.BigIntegerField()),
                ("closed", models.BooleanField(default=False)),
                ("version", models.PositiveIntegerField(default=1)),
                (
                    "club",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="weeks",
                        to="clubs.club",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="WeekPlace",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("scores", models.JSONField()),
                ("par_share", models.FloatField(blank=True, null=True)),
                ("rank", models.PositiveSmallIntegerField()),
                ("points", models.PositiveIntegerField()),
                ("days", models.PositiveSmallIntegerField()),
                ("season_points", models.PositiveSmallIntegerField()),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="week_places", to="players.player"
                    ),
                ),
                (
                    "week",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="places", to="clubs.week"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="week",
            index=models.Index(condition=models.Q(("closed", False)), fields=["due_at"], name="open_weeks"),
        ),
        migrations.AddConstraint(
            model_name="week",
            constraint=models.UniqueConstraint(fields=("club", "monday"), name="one_week_per_monday"),
        ),
    ]
