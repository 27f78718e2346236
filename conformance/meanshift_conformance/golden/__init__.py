"""What the writers of every algorithm's fixtures share. None of it knows the oracle."""
