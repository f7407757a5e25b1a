"""A run, or any XML, in other formats: RDF, a site hierarchy, Parquet and tables."""
