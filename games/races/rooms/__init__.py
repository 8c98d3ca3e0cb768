"""Making a race, seating its players, and going on from deal to deal."""
