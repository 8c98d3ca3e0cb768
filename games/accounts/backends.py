from typing import Any

from django.contrib.auth import login
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.http import HttpRequest

from games.accounts.login.throttling import LOGINS, fold_username
from games.common import limits


class AnyCaseBackend(ModelBackend):
    """Takes a username in any case. Sign-up stores it folded, but `createsuperuser` stores it as typed."""

    def authenticate(
        self, request: HttpRequest | None, username: str | None = None, password: str | None = None, **others: Any
    ) -> User | None:
        if request is not None:
            LOGINS.spend(limits.address_of(request))
        if username is not None and not User.objects.filter(username=username).exists():
            alike = User.objects.filter(username__iexact=fold_username(username)).order_by("pk").first()
            username = alike.username if alike else username
        return super().authenticate(request, username, password, **others)


def log_in_as(request: HttpRequest, user: User) -> None:
    login(request, user, "games.accounts.backends.AnyCaseBackend")
