"""All that exists only for speed. Tests hold each part to the literal form of its clause."""
