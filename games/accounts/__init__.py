"""Accounts, and what the host can do to players and races. It sits above the standings, which follow it."""
