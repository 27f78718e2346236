"""Whole runs of the commands that judge a library: they join running, diagnosis and reports."""
