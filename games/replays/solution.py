"""Reads a published FreeCell solution, in standard notation, as a replay. Needs no Django."""

import json
import re
from itertools import accumulate
from typing import NamedTuple

from games.replays.file import FORMAT, Replay, ReplayError, ReplayPlayer
from games.rules import MAX_DEAL, MAX_LOG_LENGTH, Card, Move, Position, Refusal, apply_move, parse_move
from games.rules.cards import DECK, SUITS, is_red, rank_of, suit_of
from games.rules.freecell import FREECELL
from games.rules.moves import ALREADY_WON, HOME
from games.rules.text import gettext_noop as _
from games.solver.lines import ready_for_home

MAX_SOLUTION_BYTES = 64 * 1024
MAX_MOVES = MAX_LOG_LENGTH - FREECELL.goal  # the log must also hold autoplay's moves
_MAX_TRIES = 20_000  # of moves, over all the ways to read those to an empty pile
_MOVE_MS, _AUTOPLAY_MS = 1500, 400  # a solution has no times, so it gets a pace that is easy to follow

_WORD = re.compile(r'[^\s,;."]+')
_MOVE = re.compile(r"([1-8a-dh])([1-8a-dh])(?:v([1-9a-d]))?")
# Looser than a move, so that a mistyped one is reported and not skipped as a title.
_LIKE_A_MOVE = re.compile(r"(?:[0-9][0-9a-z]|[a-h][0-9h])(?:v\w)?")
_NUMBER = r"([0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,20})\b"
_LABEL = r"(?:#|\b(?:game|deal|number|no)\b)[ \t:.#]{0,9}"
_NUMBER_BEFORE_MOVES = re.compile(rf"(?:[a-z ]{{0,40}}{_LABEL}|(?=[0-9]{{3}}|[0-9]+:|[0-9][ ,])){_NUMBER}:?")
_LONE_NUMBER = re.compile(rf'[\s#",;]*{_NUMBER}[\s:.",;]*')
_LABELLED_NUMBER = re.compile(_LABEL + _NUMBER)
_ANY_NUMBER = re.compile(rf"\b{_NUMBER}")


class _Step(NamedTuple):
    """A written move, as played."""

    position: Position  # after the move and its autoplay
    log: tuple[Move, ...]  # the move, then autoplay's


def is_solution(content: bytes) -> bool:
    """Whether this is meant as a solution, right or wrong, and not as a JSON file."""
    lines = _lines(content[:MAX_SOLUTION_BYTES])
    if not lines or lines[0].startswith("{") or any('"format"' in line for line in lines):
        return False
    return any(_holds_moves(line) or _named_deal(line) for line in lines)


def parse_solution(content: bytes) -> Replay:
    """The solution as a won game with autoplay off, and the moves of Microsoft's autoplay written in."""
    if len(content) > MAX_SOLUTION_BYTES:
        raise ReplayError(_("The solution is too long: it can be at most %(size)d KiB."), size=MAX_SOLUTION_BYTES >> 10)
    deal, words = _deal_and_moves(_lines(content))
    if not 1 <= deal <= MAX_DEAL:
        raise ReplayError(_("There is no deal %(deal)d: deals run from 1 to %(last)d."), deal=deal, last=MAX_DEAL)
    if not words:
        raise ReplayError(_("No moves follow the number of deal %(deal)d. Write them like 3a 32 7b 8h."), deal=deal)
    if len(words) > MAX_MOVES:
        raise ReplayError(_("The solution is too long: it can have at most %(count)d moves."), count=MAX_MOVES)
    steps = _play(deal, words)
    player = ReplayPlayer(
        name="Solution",
        kind="solution",
        result="won",
        place=1,
        moves=[str(move) for step in steps for move in step.log],
        times_ms=list(accumulate(_AUTOPLAY_MS if at else _MOVE_MS for step in steps for at in range(len(step.log)))),
    )
    return Replay(format=FORMAT, game=FREECELL.key, deal=deal, autoplay=False, undo=True, players=[player])


def _lines(content: bytes) -> list[str]:
    # Only a title can be outside ASCII, so one in an old encoding does no harm.
    text = content.decode(json.detect_encoding(content), "replace").lower()
    return [line.strip() for line in text.splitlines() if _WORD.search(line)]


def _holds_moves(line: str) -> bool:
    words = _WORD.findall(line)
    return 2 * sum(bool(_LIKE_A_MOVE.fullmatch(word)) for word in words) > len(words)


def _named_deal(line: str) -> str | None:
    """The number on a line such as `617` or `Game #617, by Ann`."""
    found = _LONE_NUMBER.fullmatch(line) or _LABELLED_NUMBER.search(line)
    return found[1] if found else None


def _deal_and_moves(lines: list[str]) -> tuple[int, list[str]]:
    first = next((at for at, line in enumerate(lines) if _holds_moves(line)), len(lines))
    heading, body = lines[:first], lines[first:]
    if body and (found := _NUMBER_BEFORE_MOVES.match(body[0])) and not any(map(_LONE_NUMBER.fullmatch, heading)):
        heading, body = [found[1]], [body[0][found.end() :], *body[1:]]
    elif body and _is_short_deal_number(heading, body):
        heading, body = body[:1], body[1:]
    named = [number for line in heading if (number := _named_deal(line))]
    numbers = named[-1:] or _ANY_NUMBER.findall(" ".join(heading[-1:]))
    if len(numbers) != 1:
        raise ReplayError(_("A solution needs its deal's number, such as #617, on a line above the moves."))
    return int(numbers[0].replace(",", "")), _WORD.findall(" ".join(body))


def _is_short_deal_number(heading: list[str], body: list[str]) -> bool:
    """A line such as `12` could also be the first move, in a solution that has one move to a line."""
    if not _LONE_NUMBER.fullmatch(body[0]) or any(map(_LONE_NUMBER.fullmatch, heading)):
        return False
    return not any(map(_named_deal, heading)) or any(len(_WORD.findall(line)) > 1 for line in body[1:2])


def _read_move(number: int, word: str) -> Move:
    found = _MOVE.fullmatch(word)
    move = parse_move(f"{found[1]}-{found[2]}") if found else None
    if not found or not isinstance(move, Move):
        message = _(
            "Move %(number)d (%(move)s) cannot be read. "
            "A move is two characters, from and to: 1 to 8 for a pile, a to d for a cell, h for home."
        )
        raise ReplayError(message, number=number, move=repr(word[:20]))
    return move._replace(cards=int(found[3], 16)) if found[3] else move


def _play(deal: int, words: list[str]) -> list[_Step]:
    """The notation does not say how many cards go to an empty pile, so this searches for a reading that wins.

    If none does, the error is reported for the reading that gets furthest.
    """
    moves = [_read_move(number, word) for number, word in enumerate(words, 1)]
    path: list[_Step] = []
    waiting = [(0, _Step(FREECELL.deal(deal), ()))]
    seen: set[tuple[int, Position]] = set()
    furthest, fault = -1, ReplayError()
    while waiting:
        played, step = waiting.pop()
        if (played, step.position) in seen:
            continue
        seen.add((played, step.position))
        if len(seen) > _MAX_TRIES:
            message = _("Too many moves to an empty pile could be read in several ways. Give their counts, as in 38v2.")
            raise ReplayError(message)
        path[played:] = [step]
        if played == len(moves) and step.position.won:
            return path[1:]
        readings = _readings(step.position, moves[played]) if played < len(moves) else None
        if isinstance(readings, list):
            waiting.extend((played + 1, reading) for reading in reversed(readings))
        elif played > furthest:
            furthest, fault = played, _fault(deal, words, played, step.position, readings)
    raise fault


def _fault(deal: int, words: list[str], played: int, position: Position, refusal: Refusal | None) -> ReplayError:
    if refusal is None:
        message = _("The solution does not win deal %(deal)d: it ends at move %(number)d, with %(home)d of 52 home.")
        return ReplayError(message, deal=deal, number=played, home=position.home)
    return ReplayError(
        _("Move %(number)d (%(move)s) is illegal in deal %(deal)d: %(rule)s."),
        number=played + 1,
        move=repr(words[played]),
        deal=deal,
        rule=ReplayError(refusal.message, **dict(refusal.values)),
    )


def _readings(position: Position, move: Move) -> list[_Step] | Refusal:
    """Each thing that a written move can mean, with the most cards first."""
    after = ALREADY_WON if position.won else apply_move(FREECELL, position, move)
    if isinstance(after, Refusal):
        return after
    readings = [_with_autoplay(move, after)]
    if move.cards is None and move.target.kind == "pile" and not position.piles[move.target.slot]:
        for count in range(len(after.piles[move.target.slot]) - 1, 0, -1):
            shorter = move._replace(cards=count)
            if isinstance(reached := apply_move(FREECELL, position, shorter), Position):
                readings.append(_with_autoplay(shorter, reached))
    return readings


def _with_autoplay(move: Move, position: Position) -> _Step:
    log = [move]
    while safe := [place for place, card in ready_for_home(position) if _is_safe(position, card)]:
        log.append(Move(safe[0], HOME))
        after = apply_move(FREECELL, position, log[-1])
        assert isinstance(after, Position)
        position = after
    return _Step(position, tuple(log))


def _is_safe(position: Position, card: Card) -> bool:
    """Microsoft's rule, which is not ours: an Ace, a two, or a card that nothing left could be built on."""
    other_colour = (suit_of(ace) for ace in DECK[: len(SUITS)] if is_red(ace) != is_red(card))
    return rank_of(card) <= 1 or all(position.foundations[suit] >= rank_of(card) for suit in other_colour)
