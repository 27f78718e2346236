"""The algorithms. Each package exports one typed record, ALGORITHM."""
