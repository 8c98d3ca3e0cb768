"""Ratings, leaderboards and profiles. All of it but the host's reviews can be rebuilt from the stored races."""
