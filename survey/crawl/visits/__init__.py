"""One URL and its redirects: captured by some source, then archived and analysed."""
