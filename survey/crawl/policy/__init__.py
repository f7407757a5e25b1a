"""The rules of a crawl: scope, network, robots.txt, and time."""
