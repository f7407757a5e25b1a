"""The jobs of a shard: following a URL's redirects, and spending a site's budget."""
