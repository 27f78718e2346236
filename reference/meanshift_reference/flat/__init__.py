"""Flat-kernel mean shift. Start with `rules`."""
