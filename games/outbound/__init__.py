"""Requests from the site to addresses that users give. Nothing else makes one, or judges an address."""
