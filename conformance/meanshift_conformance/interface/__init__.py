"""What an algorithm gives the rest of the suite. The registry lists the algorithms."""
