"""An edition: one run's report. It is made from the tables of `queries/`, and uses no later run."""
