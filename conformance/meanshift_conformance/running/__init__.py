"""Put cases to a backend and gather the verdicts. Start with `runner`."""
