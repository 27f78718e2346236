"""What the commands for users' own data are made of."""
