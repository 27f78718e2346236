"""What the exact implementations share. Nothing here comes from the oracle or a judge."""
