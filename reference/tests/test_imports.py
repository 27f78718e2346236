import subprocess
import sys

PROGRAM = """
import sys
before = set(sys.modules)
import meanshift_reference.vision
print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
"""


def test_the_oracle_loads_only_numpy_and_the_standard_library():
    loaded = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True).split()
    assert sorted(loaded) == ["meanshift_reference", "numpy"]
