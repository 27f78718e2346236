"""Whole runs of check, fuzz and prove: they join running, diagnosis and reports."""
