"""What to expect of a kernel fit that has no fixture, and how far rounding may move it."""
