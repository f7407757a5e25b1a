"""Analysing documents in other processes, so that one that crashes or stalls a parser costs only itself."""
