"""Conformance for flat-kernel mean shift and its bandwidth estimate."""
