"""A room used to end with its score, and another took over its people. Each such chain becomes one room."""

from typing import Any

from django.db import migrations
from django.db.models import Count, Exists, F, OuterRef, Subquery


def mark_races(apps: Any, _schema_editor: Any) -> None:
    races, rooms = apps.get_model("races", "Race").objects, apps.get_model("races", "Room").objects
    room = rooms.filter(pk=OuterRef("room"))
    races.update(series=Subquery(room.values("series")), length=Subquery(room.values("length")))
    races.filter(status="finished").update(scoring=1)
    dealt = races.filter(deal=OuterRef("deal"), status__in=("running", "finished")).exclude(pk=OuterRef("pk"))
    races.filter(Exists(dealt), status__in=("waiting", "countdown")).update(fresh=False)
    races.filter(Exists(dealt.filter(starts_at__lt=OuterRef("starts_at"))), status="running").update(fresh=False)
    given = apps.get_model("races", "Move").objects.filter(entry=OuterRef("pk"), time_ms=0)
    helped = apps.get_model("races", "Entry").objects.filter(Exists(given), assisted=True)
    helped.update(head_start=Subquery(given.values("entry").annotate(count=Count("seq")).values("count")))


def join_rooms(apps: Any, _schema_editor: Any) -> None:
    races, rooms = apps.get_model("races", "Race").objects, apps.get_model("races", "Room").objects
    links = races.exclude(next=None).exclude(next__room=F("room")).values_list("next__room", "room")
    first_and_match: dict[int, tuple[int, int]] = {}
    for later, earlier in sorted(links):
        first, match = first_and_match.get(earlier, (earlier, 1))
        first_and_match[later] = first, match + 1
        races.filter(room=later).update(room=first, match=match + 1)
        successor, room = rooms.get(pk=later), rooms.get(pk=first)
        room.owner_id = successor.owner_id
        room.save()
        room.removed.add(*successor.removed.all())
    rooms.filter(races=None).delete()
    rooms.update(code=Subquery(races.filter(room=OuterRef("pk")).order_by("pk").values("code")[:1]))


def enrol_members(apps: Any, _schema_editor: Any) -> None:
    member = apps.get_model("races", "Member")
    seats = apps.get_model("races", "Entry").objects.filter(player__kind="human", race__kind__in=("race", "quick"))
    rows = (
        seats.exclude(race__status="cancelled")
        .order_by("race", "pk")
        .values_list("race__room", "race", "player", "left")
    )
    last_race, last_seat = {}, {}
    for room, race, player, left in rows.iterator():
        last_race[room], last_seat[room, player] = race, (race, left)
    statuses = {
        (room, player): "left" if left else "in" if race == last_race[room] else "out"
        for (room, player), (race, left) in last_seat.items()
    }
    removals = apps.get_model("races", "Room").removed.through.objects.values_list("room", "player")
    statuses |= dict.fromkeys(removals, "removed")
    members = [member(room_id=room, player_id=player, status=status) for (room, player), status in statuses.items()]
    member.objects.bulk_create(members, batch_size=2000)


class Migration(migrations.Migration):
    dependencies = [("races", "0002_room_fields")]

    operations = [migrations.RunPython(step) for step in (mark_races, join_rooms, enrol_members)]
