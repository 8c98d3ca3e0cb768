"""Races as a running server holds them. All of it is a cache of the database, and runs in the event loop."""
