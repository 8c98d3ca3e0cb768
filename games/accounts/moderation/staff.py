"""A site always keeps an admin, and its record of what admins did."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from games.common.errors import Refused

# The username that takes over a deleted admin's log entries. No real username has a space.
FORMER_ADMIN = "Deleted admin"


def require_another_admin(user: User) -> None:
    """Refuse if the site would have no admin without this user. In a transaction, admins stay locked until it ends."""
    admins = User.objects.filter(is_superuser=True, is_staff=True, is_active=True)
    with transaction.atomic():
        if list(admins.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True)) == [user.pk]:
            raise Refused("only_admin", _("This is the site’s only admin. Make another one first."))


def hand_over_log(user: User) -> None:
    """Keep a user's entries in the admin's log, which Django would delete with the user."""
    entries = LogEntry.objects.filter(user=user)
    if entries.exists():
        locked = {"is_active": False, "password": make_password(None)}
        entries.update(user=User.objects.get_or_create(username=FORMER_ADMIN, defaults=locked)[0])
