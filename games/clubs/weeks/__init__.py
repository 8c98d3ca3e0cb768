"""A club that runs on the daily: a table for each week, from its members' daily deals."""
