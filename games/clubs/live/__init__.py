"""The event loop's side of events: their clock, and the sockets that follow them."""
