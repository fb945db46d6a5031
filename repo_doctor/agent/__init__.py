"""The investigation loop and its stages."""
