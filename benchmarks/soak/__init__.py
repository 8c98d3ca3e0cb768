"""Breaks a site at random under live races, then checks what it kept. Run `python -m benchmarks.soak --help`."""
