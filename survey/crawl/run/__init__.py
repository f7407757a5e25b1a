"""A whole crawl, as one process directs it: its stages, their passes, and whether to seal it."""
