"""Engines route, plan, criticise and analyse. They see the case so far, never the repository."""
