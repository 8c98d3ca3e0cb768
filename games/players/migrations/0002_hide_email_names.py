"""Sign-up used to publish the username as the player's name. Where it is an email address, take it down."""

import unicodedata
from typing import Any

from django.db import migrations
from django.db.models import Q


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def hide_email_names(apps: Any, schema_editor: Any) -> None:
    players = apps.get_model("players", "Player").objects.using(schema_editor.connection.alias)
    for player in players.filter(name__contains="@", user__isnull=False).select_related("user"):
        username = player.user.username
        if folded(player.name) in (folded(username), folded(username[:32])):
            selves = players.filter(Q(pk=player.pk) | Q(merged_into=player)).values("pk")
            players.filter(Q(pk__in=selves) | Q(ghost_of__in=selves)).update(name=f"Player {player.pk}")


class Migration(migrations.Migration):
    dependencies = [("players", "0001_initial")]

    operations = [migrations.RunPython(hide_email_names, migrations.RunPython.noop)]
