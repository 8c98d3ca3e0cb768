"""Finding something to play: a stranger to race, a public room, or a practice deal."""
