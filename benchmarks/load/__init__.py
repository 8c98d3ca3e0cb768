"""Plays legal games over real sockets. Run `python -m benchmarks.load --help`."""
