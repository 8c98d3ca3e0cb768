"""Django's database sessions, with renewal, and a way to learn whom many of them stand for."""

import secrets
from collections.abc import Collection
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.contrib import auth
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from games.common.prepared import first, insert, prepared
from games.players.identity import SESSION_KEY
from games.players.models import Player

_RENEW_AFTER = timedelta(days=1)


class SessionStore(db.SessionStore):  # the class's name is part of every stored session's signature
    _ends_at: datetime | None = None

    def load(self) -> dict[str, Any]:
        session = first(_sessions(self.session_key or ""))
        if session and session.expire_date > timezone.now():
            self._ends_at = session.expire_date
            return self.decode(session.session_data)
        self._session_key = None
        return {}

    def create(self) -> None:
        """One INSERT. Django would first check that the key is free, but it is too random to collide."""
        self._session_key = secrets.token_hex(20)
        insert(self.create_model_instance(getattr(self, "_session_cache", {})))
        self.modified = True

    def renew(self) -> bool:
        """Reset the expiry of a session that was read, at most once a day. True if the cookie must be set again."""
        if self._ends_at is None or self._ends_at > self.get_expiry_date() - _RENEW_AFTER:
            return False
        # Saving would write back data that another request may have changed.
        return bool(live_sessions([self.session_key or ""]).update(expire_date=self.get_expiry_date()))


@prepared
def _sessions(key: str) -> QuerySet[Session]:
    return Session.objects.filter(pk=key)


def live_sessions(keys: Collection[str]) -> QuerySet[Session]:
    return Session.objects.filter(pk__in=keys, expire_date__gt=timezone.now())


@lru_cache(maxsize=20_000)
def _decoded(session_data: str) -> dict[str, Any]:
    """Cached, since every open socket's session is checked every few seconds. Callers must not change the result."""
    return SessionStore().decode(session_data)


def player_named_in(session_data: str) -> int | None:
    data = _decoded(session_data)
    if auth.SESSION_KEY in data:
        return Player.objects.filter(user=data[auth.SESSION_KEY]).values_list("pk", flat=True).first()
    return data.get(SESSION_KEY)


def players_of_sessions(keys: Collection[str]) -> dict[str, int | None]:
    """For each session that has not ended, the id that `current_player` would find. It takes three queries."""
    stored = {key: _decoded(data) for key, data in live_sessions(keys).values_list("pk", "session_data")}
    user_ids = {data[auth.SESSION_KEY] for data in stored.values() if auth.SESSION_KEY in data}
    users = User.objects.filter(pk__in=user_ids, is_active=True, player__isnull=False).select_related("player")
    logins = {(str(user.pk), user.get_session_auth_hash()): user.player.pk for user in users}
    guest_ids = {data[SESSION_KEY] for data in stored.values() if SESSION_KEY in data}
    guests = set(Player.objects.filter(Player.IS_GUEST, pk__in=guest_ids).values_list("pk", flat=True))

    def player_in(data: dict[str, Any]) -> int | None:
        login = logins.get((data.get(auth.SESSION_KEY, ""), data.get(auth.HASH_SESSION_KEY, "")))
        return login or (data[SESSION_KEY] if data.get(SESSION_KEY) in guests else None)

    return {key: player_in(data) for key, data in stored.items()}
