def race_time(ms: int) -> str:
    """`1:05.4` or `1:02:03.0`, as the race page writes it."""
    return f"{whole_time(ms)}.{ms // 100 % 10}"


def whole_time(ms: int) -> str:
    """`1:05` or `1:02:03`."""
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    return f"{f'{hours}:{minutes:02}' if hours else minutes}:{seconds:02}"
