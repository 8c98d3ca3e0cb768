"""What the websockets of races and of events share. All of it runs on the event loop."""
