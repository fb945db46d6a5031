"""What is known about the code of one snapshot, cached by content."""
