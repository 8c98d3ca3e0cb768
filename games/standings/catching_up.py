"""Rates finished races whose rating was put off, by this process or by one that has stopped."""

from games.standings import filing, ratings


def catch_up() -> None:
    filing.file_the_unfiled()
    if ratings.stale_games():
        ratings.start_sweep()
