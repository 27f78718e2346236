"""Profiles as data: a record of named choices for each algorithm. No rule is implemented here."""
