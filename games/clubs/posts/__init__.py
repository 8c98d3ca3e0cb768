"""Posts to a club's chat, through the webhooks that its organisers have added."""
