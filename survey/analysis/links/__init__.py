"""The links of a document: where each leads, and what it leads to."""
