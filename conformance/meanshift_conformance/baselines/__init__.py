"""A library's own earlier answers: which are held, how far, and how they are stored."""
