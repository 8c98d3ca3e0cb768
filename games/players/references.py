from typing import Any

from django.apps import apps
from django.db.models import ForeignKey

from games.players.models import Player


def references_to_players() -> "list[ForeignKey[Any, Any]]":
    """Every column that points at a player, so that pruning and merging cover a new table by themselves."""
    fields = [field for model in apps.get_models(include_auto_created=True) for field in model._meta.concrete_fields]
    return [field for field in fields if isinstance(field, ForeignKey) and field.related_model is Player]
