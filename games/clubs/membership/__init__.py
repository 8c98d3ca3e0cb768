"""A club's people, and its seasons."""
