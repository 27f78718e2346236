"""k-means in exact arithmetic, sharing no code with the oracle or the judge.

Each function gives what every correct implementation gives, or raises `Undecided` where rounding
could change a decision.
"""
