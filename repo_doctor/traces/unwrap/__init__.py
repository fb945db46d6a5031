"""Undoes what terminals, logs and web pages do to a trace. Each module undoes one thing."""
