import gc
import os

# Hundreds of commands are run, and each would compile the whole package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# The tests already fill every core, and idle OpenMP threads spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")
# As in the commands: the collector need not keep visiting the fixtures.
gc.set_threshold(100_000)


def pytest_collection_modifyitems(config, items):
    """A bare `pytest` leaves out the slow tests. Naming a path, `-k` or `-m` takes them in."""
    is_bare = config.args_source == config.ArgsSource.TESTPATHS
    if is_bare and not (config.option.keyword or config.option.markexpr):
        slow = [item for item in items if item.get_closest_marker("slow")]
        config.hook.pytest_deselected(items=slow)
        items[:] = [item for item in items if not item.get_closest_marker("slow")]
