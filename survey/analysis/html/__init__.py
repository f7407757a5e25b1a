"""HTML and XHTML pages, read as a browser reads them."""
