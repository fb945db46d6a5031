"""Ranked search: which definitions, tests and sections of the docs are about some words."""
