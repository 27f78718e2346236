"""k-means: its clauses, its operation, and how an answer is judged."""
