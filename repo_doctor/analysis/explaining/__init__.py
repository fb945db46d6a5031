"""Turns what the index knows about code into cited sentences."""
