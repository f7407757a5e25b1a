"""How far a run is. Each shard keeps a small file up to date, so that reading it is quick at any size."""
