"""The directory: a page for each vocabulary, site and topic, and the search over them."""
