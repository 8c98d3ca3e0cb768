"""Work that must follow a change, and is too long for the change's own transaction."""
