"""The static report, rendered from the snapshots and the history."""
