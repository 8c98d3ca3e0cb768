"""Getting into an account, and adding the browser's guest to it."""
