"""Helps a player get better: lessons, what to practise next, what was notable in a game, and insights."""
