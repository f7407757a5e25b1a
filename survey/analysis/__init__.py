"""Bytes and headers in, records out. Pure, and shared by the crawl, `import` and `inspect`."""

METHOD_VERSION = 1  # raise it in a release that can move a count
