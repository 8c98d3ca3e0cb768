from typing import Any

from django.db import migrations
from django.db.models import F, Q


def fill(apps: Any, _schema_editor: Any) -> None:
    finishes = apps.get_model("standings", "Finish").objects
    finishes.update(rated_as=F("player"))
    _leave_out_the_banned(apps)
    finishes.filter(contested=True, place=1).exclude(result="resigned").update(won=True)


def _leave_out_the_banned(apps: Any) -> None:
    """Profiles counted losses to banned players, and to a person's own merged guest."""
    finishes, entries = apps.get_model("standings", "Finish").objects, apps.get_model("races", "Entry").objects
    uncounted = Q(player__banned=True) | Q(player__merged_into__isnull=False)
    for finish in finishes.filter(race__in=entries.filter(uncounted).values("race"), player__banned=False):
        runs = entries.filter(race=finish.race_id).exclude(uncounted)
        finish.place = 1 + runs.filter(place__lt=finish.place).count()
        finish.contested = runs.filter(player__kind="human").count() > 1
        finish.save(update_fields=["place", "contested"])
    finishes.filter(player__banned=True).update(contested=False)
    apps.get_model("standings", "Rivalry").objects.filter(Q(player__banned=True) | Q(rival__banned=True)).delete()


class Migration(migrations.Migration):
    dependencies = [("standings", "0002_verdict_fields")]

    operations = [migrations.RunPython(fill)]
