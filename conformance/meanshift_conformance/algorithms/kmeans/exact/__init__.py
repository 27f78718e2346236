"""k-means in exact arithmetic, sharing no code with the oracle, and no arithmetic with the judge.

Each function gives what every correct implementation gives, or raises `Undecided` where rounding
could change a decision.
"""
