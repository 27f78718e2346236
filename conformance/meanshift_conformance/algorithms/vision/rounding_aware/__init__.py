"""Work out an input's answer along with how far rounding could move it, or find that it decides."""
