import gc


def pause_collector() -> None:
    """Start-up makes many objects and little garbage. `tune_collector` ends the pause."""
    gc.disable()


def tune_collector() -> None:
    """A full collection pauses every race, so spare it the objects that start-up made, and make it rare."""
    gc.freeze()
    gc.set_threshold(5000, 2, 1000)
    gc.enable()
