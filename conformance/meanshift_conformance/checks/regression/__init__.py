"""Hold a library to its own earlier answers, or to another's: `record`, `--baseline`, `compare`."""
