"""k-means. Start with `rules`."""
