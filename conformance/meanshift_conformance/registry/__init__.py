"""The list of the algorithms and of the laws, through which the rest reach them by name."""
