"""Runs the checks on a change, under the repository's settings."""
