"""What stands between the network and Django: the server, its limits, and the middleware."""
