"""What a survey runs on: the Prefect server, its tasks, and worker processes or a cluster."""
