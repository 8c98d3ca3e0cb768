"""The frames for an event's sockets. One read serves them all, and no frame grows with the number of entrants."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

from games.clubs import access
from games.clubs.events.tables import EventField
from games.clubs.models import Event, Round

LEADERS, ON_SCREEN = 3, 16
_OF_STANDING = ("rank", "id", "label", "points", "played", "out_after")
_OF_RUN = ("place", "id", "label", "result", "time_ms", "progress")

Row = dict[str, Any]


class Ranking:
    def __init__(self, rows: Sequence[Any], fields: Sequence[str]) -> None:
        self.rows: list[Row] = [{name: row[name] for name in fields} for row in rows]
        self.racing = sum(not row.get("result") for row in rows)
        self._positions = {row["id"]: position for position, row in enumerate(rows)}

    def excerpt(self, player_id: int | None, leaders: int) -> dict[str, Any]:
        """The leaders, and the viewer between their neighbours."""
        own = self._positions.get(player_id)
        around = [] if own is None else self.rows[max(leaders, own - 1) : own + 2]
        return {"count": len(self.rows), "rows": [*self.rows[:leaders], *around]}


class Interest(NamedTuple):
    player_id: int | None
    view: str  # `page`, `table`, `screen` or `call`
    deal: int | None  # by default, the latest that has begun
    key: str = ""  # of a link for a TV


class EventState:
    def __init__(self, event_id: int) -> None:
        event = Event.objects.select_related("club").get(pk=event_id)
        self.event, self._field = event, EventField(event)
        private = not access.is_open_to_all(event.club)
        members = access.members(event.club_id or 0).values_list("player", flat=True)
        self._audience = set(members) if private else None
        self._table = Ranking(self._field.standings(), _OF_STANDING)
        self._deals: dict[int, Ranking] = {}
        self._latest = 1 if event.is_window else max(self._field.begun, default=1)
        self._round = self._field.rounds[event.round]
        self._json = self._describe()
        self._deal(self._latest)  # here, off the event loop

    @property
    def moves(self) -> bool:
        """Whether runs are being played. If so, the state changes although the event's version does not."""
        if self.event.is_over:  # those that were in play as it was called off end a moment later
            return any(not run.result for runs in self._field.runs.values() for run in runs.values())
        return self.event.status == Event.Status.RUNNING and self._round.status != Round.Status.WAITING

    def admits(self, interest: Interest) -> bool:
        is_member = self._audience is None or interest.player_id in self._audience
        return is_member or access.opens_screen(self.event, interest.key)

    def frame(self, interest: Interest) -> dict[str, Any]:
        player_id, view = interest.player_id, interest.view
        you = self._you(player_id)
        if view == "call":
            return {"event": {**self._json, "entrants": 0}, "you": you}
        number = interest.deal if interest.deal in self._field.begun else self._latest
        ranking, leaders = self._deal(number), ON_SCREEN if view == "screen" else LEADERS
        deal = {"number": number, "racing": ranking.racing, **ranking.excerpt(player_id, leaders)}
        # A race's code opens its board, if the event has open boards.
        if view == "screen" and self.event.open_boards and you["next"] != number:
            deal["rows"] = [{**row, "race": self._field.runs[number][row["id"]].race} for row in deal["rows"]]
        event = {**self._json, "mark": self._mark} if view == "page" else self._json
        return {"event": event, "you": you, "table": self._table.excerpt(player_id, leaders), "deal": deal}

    @cached_property
    def _mark(self) -> int:
        """A number that changes whenever the event's page would, so that the browser knows to fetch it again."""
        results = sum(bool(run.result) for runs in self._field.runs.values() for run in runs.values())
        return hash((self.event.version, results)) % 2**31

    def _describe(self) -> dict[str, Any]:
        event, round_, field = self.event, self._round, self._field
        return {
            **{name: getattr(event, name) for name in ("code", "name", "game", "format", "status", "ends_at")},
            "deals": event.planned_deals,
            "deal": round_.number,
            "deal_status": round_.status,
            "deal_starts_at": round_.starts_at,
            "gives_up_at": round_.gives_up_at,
            "time_limit_s": event.time_limit_s,
            "open_boards": event.open_boards,
            "winners": [row.player for row in field.podium if row.rank == 1][:ON_SCREEN] if event.is_over else [],
            "podium": [row.player for row in field.podium][:ON_SCREEN] if event.status == Event.Status.FINISHED else [],
            "entrants": sum(field.contends(each, round_.number) for each in field.people),
        }

    def _deal(self, number: int) -> Ranking:
        if number not in self._deals:
            self._deals[number] = Ranking([run for run in self._field.deal(number) if run["place"]], _OF_RUN)
        return self._deals[number]

    def _you(self, player_id: int | None) -> dict[str, Any]:
        field = self._field
        return {
            "id": player_id,
            "entered": field.is_entered(player_id),
            "out": field.out_after(player_id) is not None,
            "next": field.next_deal(player_id),
        }
