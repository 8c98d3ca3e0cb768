"""Clubs, their seasons, and events. Each run in an event is a race with one seat."""
