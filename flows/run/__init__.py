"""One survey, from choosing the run to its report."""
