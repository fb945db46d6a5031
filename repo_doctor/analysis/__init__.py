"""Reasoning over the index that tools and checks share."""
