"""Making a run from WARC and ARC files: index them, choose the documents, analyse those, seal."""
