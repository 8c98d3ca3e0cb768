"""A search of layouts that shares its work out among the stages of a game, so that no dead end uses it all up.

Each stage is searched best first, up to a quota, and passes on the positions of later stages. If that finds no win, the
search starts again with a larger quota. A round in which no stage ran out is a complete search.
"""

from collections import Counter, defaultdict
from heapq import heappop, heappush, nsmallest
from typing import TypeAlias

from games.solver.layout import Action, Layout, is_won
from games.solver.prospects import Prospects
from games.solver.search_result import SearchResult

FIRST_QUOTA = 300  # positions for a whole round
GROWTH = 3
TO_FINISH = 100  # more for the last stage, which has to bring every card home
CROWDING = 12  # added to the estimate for each position already tried with the same talon
WORK_PER_POSITION = 4  # a layout takes twice as long as a compact state, and more searches run to the limit
_MOST_WAITING = 20_000  # in one stage; this keeps memory in bounds

# The last action and the path before it.
Path: TypeAlias = "tuple[Action, Path] | None"
# (priority, a tie-break, the layout to act on, the cost of the moves so far, the path with the action to take)
_Waiting: TypeAlias = tuple[int, int, Layout, int, Path]


def search(prospects: Prospects, start: Layout, limit: int) -> SearchResult[Action]:
    rules, work, quota = prospects.rules, 0, FIRST_QUOTA
    stages = -(-prospects.of(start)[1] // (rules.draw_size if rules.deals_rows else 1)) + 1
    while True:
        left = (limit - work) // WORK_PER_POSITION
        verdict, actions, positions = _round(prospects, start, quota, stages, left)
        work += WORK_PER_POSITION * positions
        if verdict != "unknown" or positions >= left or quota >= left:
            return SearchResult(verdict, actions, work)
        left -= positions
        quota = quota * GROWTH if quota * GROWTH * 2 < left else left


def _round(prospects: Prospects, start: Layout, quota: int, stages: int, limit: int) -> SearchResult[Action]:
    rules, per_move, per_draw = prospects.rules, prospects.weights.move, prospects.weights.draw
    waiting: dict[int, list[_Waiting]] = defaultdict(list)
    waiting[prospects.of(start)[1]].append((0, 0, start, 0, None))
    seen: set[bytes] = set()
    talons: Counter[bytes] = Counter()
    complete, order = True, 0
    while waiting:
        current = max(waiting)
        frontier = waiting[current]
        # What one stage leaves of its share goes to the others.
        share = max(1, (quota - len(seen)) // max(1, stages)) + (0 if current else TO_FINISH)
        stop, stages = len(seen) + share, stages - 1
        while frontier and len(seen) < stop:
            _, _, layout, spent, path = heappop(frontier)
            if path:
                layout = rules.play(layout, path[0])
                spent += per_move + per_draw * path[0][3]
            if (key := rules.key(layout)) in seen:
                continue
            if is_won(layout):
                return SearchResult("winnable", actions_of(path), len(seen))
            if len(seen) >= limit:
                return SearchResult("unknown", [], len(seen))
            seen.add(key)
            estimate, stage, choices = prospects.of(layout)
            if rules.variant.has_waste:  # spread the work over different ways through the stock
                talons[layout[3]] += 1
                estimate += CROWDING * talons[layout[3]] if layout[3] else 0
            for change, gain, action in choices:
                order -= 1  # the newest wins a tie
                heappush(waiting[stage - gain], (estimate + spent + change, order, layout, spent, (action, path)))
            if len(seen) % 256 == 0:
                for each in waiting.values():
                    if len(each) > _MOST_WAITING:
                        each[:], complete = nsmallest(_MOST_WAITING // 2, each), False
        complete = complete and not frontier
        del waiting[current]
    return SearchResult("unwinnable" if complete else "unknown", [], len(seen))


def actions_of(path: Path) -> list[Action]:
    actions = []
    while path:
        action, path = path
        actions.append(action)
    return actions[::-1]
