"""Users' files: bytes to cells, cells to a block of numbers, and results back to CSV."""
