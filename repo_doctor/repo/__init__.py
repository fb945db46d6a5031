"""Git, snapshots, diffs, text search and subprocesses: all access to the repository."""
