"""The live web as a source of captures: asking as politeness, robots.txt and `--network` allow."""
