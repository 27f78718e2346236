"""What only maintainers need: the inputs of the cases, and the scripts that write from them."""

import gc

gc.set_threshold(100_000)  # fixtures are a million small lists, which need not be visited often
