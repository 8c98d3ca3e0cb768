"""Racing someone who is not there: matches, the recorded runs of "Race now", and word of a challenge's result."""
