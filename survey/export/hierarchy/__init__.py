"""The files of a run's sites as an XML hierarchy, a mirror and a site map."""
