"""The kernel family a second time, sharing no code with the oracle.

It takes one seed at a time: in 100-bit arithmetic for the fixtures, and in float64 for any other
input. Beside each value it carries the specification's bound on an answer, and a decision that has
no clear margin over that bound is in doubt.
"""
