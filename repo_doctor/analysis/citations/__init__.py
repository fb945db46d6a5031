"""Finds the citations in any text, and says whether each still holds."""
