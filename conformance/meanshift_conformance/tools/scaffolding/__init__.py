"""The files that `init` writes, which are made from those in `templates`."""
