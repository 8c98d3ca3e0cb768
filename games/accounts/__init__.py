"""Accounts, and what the host can do to players and races. The standings are updated from here."""
