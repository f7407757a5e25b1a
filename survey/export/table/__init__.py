"""XML as a table, read in a stream."""
