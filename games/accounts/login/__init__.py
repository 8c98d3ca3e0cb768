"""Getting into an account, and taking in the browser's guest."""
