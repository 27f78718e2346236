"""How the frame reaches an algorithm without knowing it."""
