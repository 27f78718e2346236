import json
from importlib.resources import files

import numpy as np
import pytest

DATA = files("meanshift_fixtures") / "data"


@pytest.fixture
def table():
    return lambda name: np.loadtxt(DATA / f"{name}.csv", delimiter=",", skiprows=1)


@pytest.fixture
def recorded():
    return lambda name: json.loads((DATA / f"{name}-recorded.json").read_text("utf-8"))["cases"]
