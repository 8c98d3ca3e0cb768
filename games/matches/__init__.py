"""Racing someone who is not there: matches, the recorded runs of "Race now", and notices of their results."""
