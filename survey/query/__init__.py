"""What a user queries: the runs and the history as one read-only database."""
