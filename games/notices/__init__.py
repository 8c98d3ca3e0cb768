"""What a player is told of things that happened while they were away, and the ways of delivering it."""
