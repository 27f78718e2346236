"""The rounding-aware judge of k-means: it needs no expected value. Start with `fit`."""
