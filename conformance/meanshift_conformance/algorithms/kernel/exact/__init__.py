"""The kernel family in 100-bit arithmetic, written from the specification and not the oracle.

It takes one seed at a time. Beside each value it carries, as a float, the specification's bound on
a float64 answer, and it raises `Undecided` where a decision has no clear margin over that bound.
"""
