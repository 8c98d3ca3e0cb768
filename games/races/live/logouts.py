"""Tells servers at once when a session or token ends, so that a socket which was opened with it moves no more."""

from functools import partial
from typing import Any

from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.utils import timezone

from games.players.models import Player, Token
from games.players.sessions import player_named_in
from games.races.models import UNFINISHED, Entry
from games.races.storage.announcements import announce_logout


def session_deleted(instance: Session, **_signal: Any) -> None:
    if instance.expire_date > timezone.now():
        _announce(player_named_in(instance.session_data))


def token_deleted(instance: Token, **_signal: Any) -> None:
    _announce(instance.player_id)


def user_saved(instance: User, created: bool, update_fields: frozenset[str] | None, **_signal: Any) -> None:
    """A new password ends the user's other sessions."""
    if not created and (update_fields is None or "password" in update_fields):
        _announce(Player.objects.filter(user=instance).values_list("pk", flat=True).first())


def _announce(player_id: int | None) -> None:
    if player_id is not None:
        seats = Entry.objects.filter(player=player_id, result="", race__status__in=UNFINISHED)
        transaction.on_commit(partial(announce_logout, player_id, list(seats.values_list("race_id", flat=True))))
