"""Positions with few winning moves, and the ratings of those who try them."""
