"""Making and ending an account."""

from axes.utils import reset as forget_login_attempts
from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from games.accounts.login.throttling import fold_username
from games.accounts.moderation.actions import withdraw_from_races
from games.accounts.moderation.reports import forget_reports
from games.accounts.moderation.staff import hand_over_log, require_another_admin
from games.clubs import upkeep as clubs
from games.common.errors import Refused
from games.followups.tasks import task
from games.notices import services as notices
from games.players.blocks import forget_blocks
from games.players.models import Player
from games.players.names import DELETED_NAME
from games.players.services import aliases_of, create_guest, rename_player
from games.standings.filing import refile


def sign_up(guest: Player | None, username: str, password: str, email: str, name: str = "") -> User:
    """Give a guest, or a new player, an account. Raises IntegrityError if the username has just been taken."""
    hashed = make_password(password)  # slow, so not under the write lock
    with transaction.atomic():
        user = User.objects.create(username=fold_username(username), password=hashed, email=email)
        player = guest or create_guest()
        if not Player.objects.filter(Player.IS_GUEST, pk=player.pk).update(user=user):
            raise Refused("has_account", _("You already have an account."))
        if name:
            rename_player(player, name)
    return user


def delete_account(player: Player) -> None:
    """Forget the person. Their seats and moves stay, nameless, so that their rivals' races are whole."""
    if player.user:
        require_another_admin(player.user)
    clubs.forget(player)
    withdraw_from_races(player)
    with _leave_the_boards.after(player.pk):
        aliases = list(aliases_of(player).values_list("pk", flat=True))
        Player.objects.filter(pk__in=aliases).update(name=DELETED_NAME, deleted=True, seen_at=None)
        about_them = LogEntry.objects.filter(content_type__model="player", object_id__in=map(str, aliases))
        about_them.update(object_repr=DELETED_NAME)
        player.tokens.all().delete()
        player.admissions.all().delete()
        player.device_links.all().delete()
        notices.forget(player)
        player.barred_names.all().delete()
        forget_blocks(player)
        forget_reports(aliases)
        if player.user:
            require_another_admin(player.user)  # again, this time under the transaction's locks
            hand_over_log(player.user)
            forget_login_attempts(username=fold_username(player.user.username))
            LogEntry.objects.filter(content_type__model="user", object_id=str(player.user.pk)).delete()
            player.user.delete()  # which ends every session


@task("leave_the_boards")
def _leave_the_boards(player_id: int) -> None:
    refile([], [player_id])
