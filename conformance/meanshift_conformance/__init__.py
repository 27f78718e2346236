"""The conformance suite: case, backend, answer, judge, verdict, report."""
