"""Tells whether a change broke a file's syntax. Every parser may be older than the code, so each says how sure it is."""
