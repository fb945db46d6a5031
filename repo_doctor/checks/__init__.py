"""Review rules, one to a file."""
