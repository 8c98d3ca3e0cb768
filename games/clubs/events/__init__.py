"""Events, from entering to the final table."""
