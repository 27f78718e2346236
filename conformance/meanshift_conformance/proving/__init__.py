"""The measurements of the suite itself, which `prove` runs."""
