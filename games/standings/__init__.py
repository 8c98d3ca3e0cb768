"""Ratings, leaderboards and profiles. Everything but the host's reviews can be rebuilt from the stored races."""
