"""From failures to findings."""
