"""The only code that writes to races, their entries and their logs."""
