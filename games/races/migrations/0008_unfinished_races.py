"""Races that are not over take the new rule for places, and in Spider the weights of progress that go with it."""

from typing import Any

from django.db import migrations

from games.rules import VARIANTS, Game, Position, progress


def _progress_after_each(race: Any, log: list[str]) -> list[int]:
    game = Game(VARIANTS[race.game], Position.from_json(race.deal.layout), autoplay=race.autoplay, undo=race.undo)
    figures = []
    for move in log:
        game.replay([move])
        figures.append(progress(game.variant, game.start, game.position))
    return figures


def take_new_rule(apps: Any, _schema_editor: Any) -> None:
    unfinished = apps.get_model("races", "Race").objects.filter(status__in=("waiting", "countdown", "running"))
    unfinished.update(scoring=3)
    spider = unfinished.filter(game__in=("spider", "spider-2"))
    for entry in apps.get_model("races", "Entry").objects.filter(race__in=spider, seq__gt=0):
        log = list(entry.moves.order_by("seq").values_list("move", flat=True))
        entry.progress = _progress_after_each(entry.race, log)[-1]
        entry.save(update_fields=["progress"])
    for script in apps.get_model("races", "Script").objects.filter(entry__race__in=spider):
        figures = _progress_after_each(script.entry.race, [step[0] for step in script.steps])
        script.steps = [[*step[:3], figure] for step, figure in zip(script.steps, figures, strict=True)]
        script.save(update_fields=["steps"])


class Migration(migrations.Migration):
    dependencies = [("races", "0007_clock_and_places")]

    operations = [migrations.RunPython(take_new_rule, migrations.RunPython.noop)]
