"""What only maintainers need: the inputs of the cases, and the scripts that write from them."""
