"""Asking for one URL, as politeness, robots.txt and `--network` allow."""
