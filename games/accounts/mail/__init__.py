"""Delivering by mail, which is used only for password reset links."""
