"""Who won, and what a run counts for."""
