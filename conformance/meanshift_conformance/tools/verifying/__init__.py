"""Judge centres and labels that a program has already written. Each algorithm's own part is its
`verifying` module."""
