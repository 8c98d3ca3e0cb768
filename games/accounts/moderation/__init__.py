"""Reports, and what the host can do about players and races."""
