"""Decides positions, and gives hints, post-mortems and difficulty. Pure: it imports only the rules."""

from games.solver.difficulty import (
    BAND_BY_SIXTH,
    EXPERT,
    Assessment,
    assess,
    candidates_per_job,
    first_fair,
    rate,
)
from games.solver.hints import guess_move, hint
from games.solver.lines import wins
from games.solver.post_mortem import PostMortem, find_losing_move, standing_line, standing_seqs
from games.solver.search_result import Verdict
from games.solver.solution import WORK_LIMIT, Solution, solve

__all__ = [
    "BAND_BY_SIXTH",
    "EXPERT",
    "WORK_LIMIT",
    "Assessment",
    "PostMortem",
    "Solution",
    "Verdict",
    "assess",
    "candidates_per_job",
    "find_losing_move",
    "first_fair",
    "guess_move",
    "hint",
    "rate",
    "solve",
    "standing_line",
    "standing_seqs",
    "wins",
]
