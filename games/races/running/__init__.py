"""A race from its countdown to its finish: its clock, its deadlines, and its bots and ghosts."""
