"""Charts, as SVG elements to put inside a page."""
