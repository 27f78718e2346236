"""Mean shift and its estimate in exact arithmetic, sharing no code with the oracle.

Each function gives the one right answer, or raises `Refusal` where the specification refuses, or
raises `Undecided` where rounding could change a decision.
"""
