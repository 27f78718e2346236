"""Reports: they lay out what the run found, and compute nothing."""
