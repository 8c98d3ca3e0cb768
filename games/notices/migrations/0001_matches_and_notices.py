import django.db.models.deletion
from django.db import migrations, models

import games.clock


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("players", "0004_barred_names"),
    ]

    operations = [
        migrations.CreateModel(
            name="PushKey",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("private_pem", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Mute",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("your_turn", "Your Turn"),
                            ("invited", "Invited"),
                            ("beaten", "Beaten"),
                            ("rated", "Rated"),
                            ("event_soon", "Event Soon"),
                            ("event_result", "Event Result"),
                            ("moderation", "Moderation"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="mutes", to="players.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Notice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("your_turn", "Your Turn"),
                            ("invited", "Invited"),
                            ("beaten", "Beaten"),
                            ("rated", "Rated"),
                            ("event_soon", "Event Soon"),
                            ("event_result", "Event Result"),
                            ("moderation", "Moderation"),
                        ],
                        max_length=12,
                    ),
                ),
                ("wording", models.CharField(max_length=20)),
                ("details", models.JSONField(default=dict)),
                ("path", models.CharField(max_length=100)),
                ("created_at", models.BigIntegerField(default=games.clock.now_ms)),
                ("read", models.BooleanField(default=False)),
                ("pushed", models.BooleanField(default=False)),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="players.player",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="notices",
                        to="players.player",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("endpoint", models.CharField(max_length=2000, unique=True)),
                ("p256dh", models.CharField(max_length=100)),
                ("auth", models.CharField(max_length=40)),
                ("language", models.CharField(max_length=20)),
                ("origin", models.CharField(max_length=300)),
                ("created_at", models.BigIntegerField(default=games.clock.now_ms)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="subscriptions", to="players.player"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Push",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.BigIntegerField(db_index=True, default=games.clock.now_ms)),
                ("tries", models.PositiveSmallIntegerField(default=0)),
                (
                    "notice",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="notices.notice"
                    ),
                ),
                (
                    "subscription",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="notices.subscription"
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(fields=["player", "-id"], name="notices_of_player"),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(condition=models.Q(("read", False)), fields=["player", "path"], name="unread_notices"),
        ),
        migrations.AddIndex(
            model_name="notice",
            index=models.Index(
                condition=models.Q(("pushed", True)), fields=["player", "created_at"], name="pushed_notices"
            ),
        ),
    ]
