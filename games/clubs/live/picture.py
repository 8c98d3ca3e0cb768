"""What the followers of an event are told. One reading serves them all, and no frame grows with the field."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from games.clubs import access
from games.clubs.models import Event, Round
from games.clubs.tables import Field, RunJson, Standing

LEADERS, ON_SCREEN = 3, 12


class Interest(NamedTuple):
    player_id: int | None
    view: str  # `call`, `screen`, or any other for a page
    deal: int | None  # by default, the latest that has begun


class Picture:
    def __init__(self, event_id: int) -> None:
        event = Event.objects.select_related("club").get(pk=event_id)
        self.event, self._field = event, Field(event)
        private = not access.is_open_to_all(event.club)
        members = access.members(event.club_id or 0).values_list("player", flat=True)
        self._audience = set(members) if private else None
        self._table = self._field.standings()
        self._table_index = {row["id"]: index for index, row in enumerate(self._table)}
        self._deals: dict[int, tuple[list[RunJson], dict[int, int], int]] = {}
        self._latest = 1 if event.is_window else max(self._field.begun, default=1)
        self._round = self._field.rounds[event.round]
        self._json = self._describe()

    @property
    def moves(self) -> bool:
        """Runs are being played, which changes the picture with no new version."""
        return self.event.status == Event.Status.RUNNING and self._round.status != Round.Status.WAITING

    def admits(self, player_id: int | None) -> bool:
        return self._audience is None or player_id in self._audience

    def frame(self, interest: Interest) -> dict[str, Any]:
        player_id, view = interest.player_id, interest.view
        you = self._you(player_id)
        if view == "call":
            return {"event": {**self._json, "mark": 0, "entrants": 0}, "you": you}
        number = interest.deal if interest.deal in self._field.begun else self._latest
        runs, index, racing = self._deal(number)
        leaders = ON_SCREEN if view == "screen" else LEADERS
        # A race's code opens its board, if the event has open boards.
        codes = view == "screen" and self.event.open_boards and you["next"] != number
        deal_rows = [
            {**run, "race": run["race"] if codes else None}
            for run in _excerpt(runs, index.get(player_id or 0), leaders)
        ]
        table_rows: list[Standing] = _excerpt(self._table, self._table_index.get(player_id or 0), leaders)
        return {
            "event": self._json,
            "you": you,
            "table": {"count": len(self._table), "rows": table_rows},
            "deal": {"number": number, "count": len(runs), "racing": racing, "rows": deal_rows},
        }

    def _describe(self) -> dict[str, Any]:
        event, round_, field = self.event, self._round, self._field
        results = [(player, run.result) for runs in field.runs.values() for player, run in runs.items() if run.result]
        return {
            **{name: getattr(event, name) for name in ("code", "name", "game", "format", "status", "ends_at")},
            "deals": None if event.is_knockout else event.deals,
            "deal": round_.number,
            "deal_status": round_.status,
            "deal_starts_at": round_.starts_at,
            "gives_up_at": round_.gives_up_at,
            "time_limit_s": event.time_limit_s,
            "open_boards": event.open_boards,
            "entrants": sum(field.contends(each, round_.number) for each in field.people),
            # It changes when the event's page would.
            "mark": hash(
                (str(self._table), len(results), str(event.name), event.starts_at, event.status, round_.status)
            )
            % 2**31,
        }

    def _deal(self, number: int) -> tuple[list[RunJson], dict[int, int], int]:
        if number not in self._deals:
            runs = [run for run in self._field.deal(number) if run["place"]]
            index = {run["id"]: position for position, run in enumerate(runs)}
            self._deals[number] = runs, index, sum(not run["result"] for run in runs)
        return self._deals[number]

    def _you(self, player_id: int | None) -> dict[str, Any]:
        field = self._field
        person = field.people.get(player_id or 0)
        return {
            "id": player_id,
            "entered": person is not None and person.counts and not person.left,
            "out": person is not None and self.event.is_knockout and field.out_after(person.id) is not None,
            "next": field.next_deal(player_id),
        }


def _excerpt(rows: Sequence[Any], own: int | None, leaders: int) -> list[Any]:
    """The leaders, and the viewer between their neighbours."""
    around = range(max(leaders, own - 1), min(len(rows), own + 2)) if own is not None else ()
    return [*rows[:leaders], *(rows[index] for index in around)]
