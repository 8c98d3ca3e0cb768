"""What the site holds about a player, for them to download."""
