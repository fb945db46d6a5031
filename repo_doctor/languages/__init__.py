"""Grammars, and the facts that each language supplies."""
