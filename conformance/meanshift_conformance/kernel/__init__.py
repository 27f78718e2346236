"""Conformance for kernel mean shift and the bandwidth rules."""
