"""Lists of failures that are accepted for now: how they are read, matched and rewritten."""
