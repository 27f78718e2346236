"""Mean shift with weighted kernels, and the rules that choose its bandwidth."""
