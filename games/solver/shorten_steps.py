"""Takes the detours out of a winning line."""

from games.solver.search_rules import ALL_CARDS, HOME, SearchRules, State, Step


def shorten_steps(rules: SearchRules, start: State, steps: list[Step]) -> list[Step]:
    """Leave out each step in turn, or send its card straight to where it goes next, and keep what still wins."""
    steps = list(steps)
    states = [start]
    for step in steps:
        states.append(rules.play(states[-1], *step))
    improved = True
    while improved:
        improved = False
        for index in reversed(range(len(steps))):
            if index < len(steps) and _cut(rules, steps, states, index):
                improved = True
    return steps


def _cut(rules: SearchRules, steps: list[Step], states: list[State], index: int) -> bool:
    if _splice(rules, steps, states, index, []):
        return True
    card = steps[index][0]
    for later in steps[index + 1 :]:
        if later[0] == card:
            return rules.allows(states[index], *later) and _splice(rules, steps, states, index, [later])
    return False


def _splice(rules: SearchRules, steps: list[Step], states: list[State], index: int, detour: list[Step]) -> bool:
    """Replace one step by `detour` and follow the old line until the two meet. True if that made it shorter."""
    state = rules.play(states[index], *detour[0]) if detour else states[index]
    passed = [state] * len(detour)
    end = index + 1
    while state[0] != states[end][0]:
        if end == len(steps):
            return False
        card, onto = steps[end]
        end += 1
        if state[0][card] in (onto, HOME):
            continue
        if not rules.allows(state, card, onto):
            return False
        state = rules.play(state, card, onto)
        detour.append((card, onto))
        passed.append(state)
        if state[3] == ALL_CARDS:
            end = len(steps)
    if len(detour) >= end - index:
        return False
    steps[index:end] = detour
    states[index + 1 : end + 1] = passed
    return True
