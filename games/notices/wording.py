"""Everything that a notice can say."""

from django.utils.functional import Promise
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.notices.models import Kind, Notice
from games.rules import VARIANTS

# `name` is the actor's, and the other values are the notice's `details`.
WORDINGS: dict[str, tuple[Kind, Promise]] = {
    "match_invite": (Kind.INVITED, _("%(name)s invites you to a match of %(game)s.")),
    "live_invite": (Kind.INVITED, _("%(name)s wants to race you live at %(game)s.")),
    "club_invite": (Kind.INVITED, _("%(name)s invites you to the club “%(club)s”.")),
    "webhook_gone": (Kind.CLUB, _("A chat of “%(club)s” no longer takes its posts, so they have been turned off.")),
    "match_turn": (Kind.YOUR_TURN, _("%(name)s has played a deal of %(game)s. Your turn.")),
    "match_held": (Kind.YOUR_TURN, _("%(name)s did not beat you at %(game)s. Play the next deal.")),
    "run_beaten": (Kind.BEATEN, _("%(name)s beat you at %(game)s.")),
    "rated_win": (Kind.RATED, _("%(name)s raced your ghost at %(game)s, and you won.")),
    "rated_loss": (Kind.RATED, _("%(name)s raced your ghost at %(game)s, and won.")),
    "rated_tie": (Kind.RATED, _("%(name)s raced your ghost at %(game)s, and it was a tie.")),
    "event_soon": (Kind.EVENT_SOON, _("“%(event)s” starts soon.")),
    "event_result": (Kind.EVENT_RESULT, _("You finished number %(rank)s of %(count)s in “%(event)s”.")),
    "name_replaced": (Kind.MODERATION, _("The host of this site has replaced your name. You can choose another.")),
    "run_rejected": (Kind.MODERATION, _("The host of this site has rejected a try of yours at %(game)s.")),
    "run_cleared": (Kind.MODERATION, _("The host of this site has cleared your try at %(game)s. It now counts.")),
    "race_voided": (Kind.MODERATION, _("The host of this site has voided a race of yours at %(game)s.")),
    "banned": (Kind.MODERATION, _("The host of this site has banned you.")),
    "unbanned": (Kind.MODERATION, _("The host of this site has lifted your ban.")),
}

KIND_NAMES = {
    Kind.YOUR_TURN: _("It is your turn in a match"),
    Kind.INVITED: _("Someone invites you"),
    Kind.BEATEN: _("Someone beats you"),
    Kind.RATED: _("Someone races your ghost in “Race now”"),
    Kind.EVENT_SOON: _("An event is about to start"),
    Kind.EVENT_RESULT: _("An event has finished"),
    Kind.CLUB: _("A club that you organise needs you"),
    Kind.MODERATION: _("The site’s host has ruled on something of yours"),
}


def text_of(notice: Notice) -> str:
    values = {**notice.details, "name": notice.actor.name if notice.actor else ""}
    if "game" in values:
        values["game"] = gettext(VARIANTS[values["game"]].name)
    return str(WORDINGS[notice.wording][1]) % values
