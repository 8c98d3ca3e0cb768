"""Delivering notices to browsers, by Web Push."""
