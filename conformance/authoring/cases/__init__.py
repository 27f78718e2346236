"""The inputs of the fixtures, by algorithm and by the rule that they test."""
