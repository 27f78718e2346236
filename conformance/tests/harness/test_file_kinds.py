"""Each file that a command writes for users' data is known again, and no other is taken for it."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from meanshift_conformance.files import updating
from meanshift_conformance.tools import file_kinds

FIT = "cluster data.csv --bandwidth 2"
TRACK = "track clip --box 2,2,4,4"


@pytest.fixture
def own_files(command):
    Path("data.csv").write_text('"x\n(cm)",café\n0.5,1e-9\n0.7,1e-9\n9.5,1e-9\n', "utf-8")
    Path("clip").mkdir()
    pixels = np.zeros((8, 8, 3), np.uint8)
    pixels[2:6, 2:6, 0] = 200
    for name in "photo.png", "clip/1.png", "clip/2.png":
        Image.fromarray(pixels).save(name)
    np.save("numbers.npy", np.eye(2))


@pytest.mark.usefixtures("own_files")
@pytest.mark.parametrize(
    ("line", "name", "kind", "other"),
    [
        (f"{FIT} --save", "a.json", file_kinds.MODEL, "data.csv"),
        (f"{FIT} --out", "a.csv", file_kinds.LABELLED_ROWS, "data.csv"),
        (f"{FIT} --centers", "a.tsv", file_kinds.CENTERS, "data.csv"),
        (f"{FIT} --plot", "a.png", file_kinds.PLOT, "photo.png"),
        (f"{FIT} --plot", "a.pdf", file_kinds.PLOT, "data.csv"),
        (f"{FIT} --plot", "a.svg", file_kinds.PLOT, "data.csv"),
        ("segment photo.png --out", "a.png", file_kinds.PICTURE, "data.csv"),
        ("segment photo.png --labels", "a.npy", file_kinds.LABEL_PICTURE, "numbers.npy"),
        ("segment photo.png --labels", "a.png", file_kinds.LABEL_PICTURE, "photo.png"),
        ("segment photo.png --labels", "a.tif", file_kinds.LABEL_PICTURE, "photo.png"),
        (f"{TRACK} --csv t.csv --out", "a.gif", file_kinds.FILM, "data.csv"),
        (f"{TRACK} --csv t.csv --out", "a.mp4", file_kinds.FILM, "data.csv"),
        (f"{TRACK} --out t.gif --csv", "a.csv", file_kinds.TRACK, "data.csv"),
    ],
)
def test_an_output_replaces_only_its_own_kind(command, line, name, kind, other):
    assert command(*line.split(), name).status == 0
    assert kind.why_not(Path(name)) == ""
    Path(name).write_bytes(content := Path(other).read_bytes())
    run = command(*line.split(), name)
    assert (run.status, Path(name).read_bytes()) == (2, content)
    assert f"is not {kind.name}" in run.err


def test_an_update_holds_off_another(tmp_path):
    fcntl = pytest.importorskip("fcntl")
    folder = os.open(tmp_path, os.O_RDONLY)
    with updating(tmp_path / "profile.toml"), pytest.raises(BlockingIOError):
        fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
    os.close(folder)
