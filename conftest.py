import gc
import os

# Hundreds of commands are run, and each would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# The tests already fill every core, and idle OpenMP threads spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# As in the commands: the collector need not keep visiting the fixtures.
gc.set_threshold(100_000)
