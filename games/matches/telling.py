"""Tells whoever was not there how their run, or their rival's, turned out."""

from games.clock import now_ms
from games.matches.models import Duel, Match
from games.notices.services import notify
from games.races.models import Race
from games.races.results import verdict

_RATED = {"won": "rated_win", "lost": "rated_loss", "tied": "rated_tie"}


def tell_of_finish(race: Race) -> None:
    """Call in the transaction that finishes the race."""
    if not (race.allows.duel or race.against_person):
        return
    duel = Duel.objects.select_related("match").filter(turns=race.pk).first()
    match = duel.match if duel else None
    if match is not None:
        Match.objects.filter(pk=match.pk).update(active_at=now_ms())
    if race.against_person:
        _tell_the_ghosts_person(race, match)
    elif duel and match and not (duel.live or match.ended_at) and (rival := match.rival_of(race.host_id)):
        notify(rival, "match_turn", match.path, race.host_id, game=race.game)


def _tell_the_ghosts_person(race: Race, match: Match | None) -> None:
    entries = list(race.entries.select_related("player", "original__player", "original__race").order_by("pk"))
    original, outcome = verdict.stands_for(race, entries[-1], entries), verdict.standings(entries)[-1].outcome
    if original is None or original.player.deleted:
        return
    if match is not None:
        wording, path = "run_beaten" if outcome == "lost" else None if match.ended_at else "match_held", match.path
    elif race.challenge is not None:
        wording, path = "run_beaten" if outcome == "lost" else None, f"/c/{race.challenge.code}"
    else:
        wording, path = _RATED.get(outcome or ""), f"/r/{race.code}"
    if wording:
        notify(original.player_id, wording, path, entries[0].player_id, game=race.game)
