"""Past runs from a web archive: its index and its replay, as a source of captures for the usual crawl."""
