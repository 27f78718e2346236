"""Backends: they answer requests, and know no expected value."""
