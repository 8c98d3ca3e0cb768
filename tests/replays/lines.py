from games.rules import VARIANTS, Game, legal_moves
from games.solver import solve


def losing_line(deal):
    """Tuxedo moves that waste cells until the game is lost. The last one loses it."""
    game = Game(VARIANTS["tuxedo"], VARIANTS["tuxedo"].deal(deal))
    while solve(game.variant, game.position).verdict == "winnable":
        moves = [move for move in legal_moves(game.variant, game.position) if move.target.kind == "cell"]
        if not moves:
            return None
        game.replay([str(moves[len(game.log) * 11 % len(moves)])])
    return game.log
