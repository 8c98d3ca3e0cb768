"""Figures for Prometheus. They are served only when the host turns them on."""

from prometheus_client import Counter, Gauge, Histogram

SOCKETS = Gauge("solitaire_sockets", "Open websockets")
RACES = Gauge("solitaire_races", "Races with a socket open")
MOVES = Counter("solitaire_moves", "Log entries committed from sockets")
COMMIT_TIME = Histogram(
    "solitaire_commit_seconds",
    "Time to commit one batch of moves",
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
NEWS = Counter("solitaire_news_heard", "Items of news from other processes")
