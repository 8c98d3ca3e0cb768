def gettext_noop(message: str) -> str:
    """Mark a message for `makemessages` without importing Django. Pages translate it when they show it."""
    return message
