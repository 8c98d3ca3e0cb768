"""Who may see a race and its deal."""
