"""`track` on folders, animations and videos."""

import tracemalloc
from pathlib import Path

import av
import numpy as np
import pytest
import tifffile
from PIL import Image

LEFTS = list(range(6, 30, 2))
BOX = "--box 6,14,16,16"


def frame(left, shape=(48, 64)):
    """A red disc with a yellow core, on blue."""
    distance = np.hypot(*(np.indices(shape) + 0.5 - [[[22]], [[left + 8]]]))
    return np.uint8([[248, 216, 8], [200, 8, 8], [8, 8, 152]])[np.digitize(distance, [5, 8])]


def folder(frames=None, name="{}.png"):
    Path("clip").mkdir(exist_ok=True)
    for number, pixels in enumerate(frames or map(frame, LEFTS), 1):
        Image.fromarray(pixels).save("clip/" + name.format(number))


def video(frames, turn=0, mirrored=False, name="clip.mp4"):
    options = {"movflags": "faststart"} if name.endswith("mp4") else {}
    with av.open(name, "w", options=options) as container:
        stream = container.add_stream("h264", 25, {"crf": "0", "preset": "ultrafast"})
        codec = stream.codec_context
        codec.height, codec.width = np.rot90(frames[0], -turn).shape[:2]
        codec.pix_fmt = "yuv444p"
        if turn or mirrored:
            stream.set_display_rotation(90 * turn, hflip=mirrored)
        for pixels in frames:
            stored = np.ascontiguousarray(np.rot90(pixels[:, ::-1] if mirrored else pixels, -turn))
            container.mux(stream.encode(av.VideoFrame.from_ndarray(stored, "rgb24")))
        container.mux(stream.encode())


def boxes():
    return np.genfromtxt("clip-tracked.csv", delimiter=",", names=True)


def played(name):
    with av.open(name) as container:
        return [each.to_ndarray(format="rgb24") for each in container.decode(video=0)]


def assert_followed():
    assert boxes()["frame"].tolist() == list(range(1, 13))
    assert boxes()["x"] == pytest.approx(LEFTS, abs=1.5)
    assert boxes()["y"] == pytest.approx(14, abs=1.5)
    assert not boxes()["lost"].any()


def test_a_folder_is_read_in_natural_order_without_its_strays(run):
    folder()
    Path("clip/notes.txt").write_text("hello")
    Path("clip/._1.png").write_text("hello")
    Image.new("RGB", (5, 5)).save("clip/cover.jpg")
    assert "cover.jpg" in run(f"track clip {BOX}").stderr
    assert_followed()
    with Image.open("clip-tracked.gif") as animation:
        assert (animation.n_frames, animation.info["duration"]) == (12, 100)
        animation.seek(11)
        last = np.asarray(animation.convert("RGB"))
    green = np.flatnonzero((last == (0, 255, 0)).all(axis=2).any(axis=0))
    assert (green[0], green[-1]) == pytest.approx((28, 43), abs=2)
    assert last[0, 0].tolist() == [8, 8, 152]


def test_output_among_the_frames_is_not_read_back(run):
    folder()
    for _ in range(2):
        assert run(f"track clip {BOX} --out clip/clip.gif --csv clip-tracked.csv").stderr == ""
        assert_followed()


@pytest.mark.parametrize("gain", [257, 16])
def test_sixteen_bit_grey_frames(run, gain):
    folder([frame(left)[..., 0].astype(np.uint16) * gain for left in LEFTS], "shot {} b.tif")
    run(f"track clip {BOX}")
    assert_followed()


@pytest.mark.parametrize("suffix", ["gif", "png", "webp", "tif"])
def test_an_animated_image(run, suffix):
    first, *rest = (Image.fromarray(frame(left)) for left in LEFTS)
    first.save(f"clip.{suffix}", save_all=True, append_images=rest, duration=40, lossless=True)
    run(f"track clip.{suffix} {BOX}")
    assert_followed()


@pytest.mark.parametrize("turn", [0, 1, -1])
@pytest.mark.parametrize("mirrored", [False, True])
def test_a_video_is_tracked_as_a_player_shows_it(run, turn, mirrored):
    video([frame(left, (47, 63)) for left in LEFTS], turn, mirrored)
    run(f"track clip.mp4 {BOX}")
    assert_followed()
    assert np.shape(played("clip-tracked.mp4")) == (12, 48, 64, 3)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.avi"])
def test_a_video_that_is_cut_between_frames_is_refused(run, name):
    video(list(map(frame, LEFTS)), name=name)
    assert "Tracked 12" in run(f"track {name} {BOX} --out a.gif").stdout
    with av.open(name) as container:
        end = [packet.pos for packet in container.demux()][9]
    Path(name).write_bytes(Path(name).read_bytes()[:end])
    assert "cut short" in run(f"track {name} {BOX}").stderr


@pytest.mark.parametrize("name", ["clip", "clip.tif"])
def test_twelve_bit_color_frames(run, name):
    frames = np.uint16([frame(left) for left in LEFTS]) * 16
    tifffile.imwrite("clip.tif", frames, photometric="rgb")
    Path("clip").mkdir()
    for number, pixels in enumerate(frames):
        tifffile.imwrite(f"clip/{number}.tif", pixels, photometric="rgb")
    run(f"track {name} {BOX}")
    assert_followed()
    assert played("clip-tracked.gif")[0][0, 0].tolist() == [8, 8, 152]


def test_camshift_follows_a_bar_as_it_turns(run):
    def bar(x, degrees):
        down, across = np.indices((64, 96)) - [[[32]], [[x]]]
        local = (across + 1j * down) * np.exp(-1j * np.radians(degrees))
        inside = (abs(local.real) < 4) & (abs(local.imag) < 14)
        return np.uint8([[8, 8, 152], [200, 8, 8]])[inside.astype(int)]

    places, angles = np.arange(30, 54, 3), np.arange(10, 90, 10)
    folder(list(map(bar, places, angles)))
    run("track clip --box 22,16,16,32 --camshift")
    assert boxes()["center_x"] == pytest.approx(places, abs=1.5)
    assert boxes()["angle"] == pytest.approx(angles, abs=3)


@pytest.mark.parametrize("option", ["", "--camshift"])
def test_a_lost_target_is_reported(run, option):
    folder([frame(left) for left in (6, 8, 500, 500, 9)])
    assert "lost in 2" in run(f"track clip {BOX} {option}").stdout
    assert boxes()["lost"].tolist() == [0, 0, 1, 1, 0]


@pytest.mark.parametrize("out", ["out.gif", "out.mp4"])
def test_a_video_is_not_held_in_memory(run, out):
    frames = [frame(6, (240, 320))] * 40
    video(frames)
    run("track clip.mp4 --box 0,0,1,999")  # to load the modules
    tracemalloc.start()
    try:
        assert run(f"track clip.mp4 {BOX} --out {out} --fixed-size").exit_code == 0
        assert tracemalloc.get_traced_memory()[1] < 10 * frames[0].nbytes
    finally:
        tracemalloc.stop()


def cut(name, share):
    content = Path(name).read_bytes()
    Path(name).write_bytes(content[: int(len(content) * share)])


@pytest.mark.parametrize(
    ("spoil", "arguments", "cause"),
    [
        (None, "clip --box 60,14,16,16", "not inside the frame, which is 64 wide and 48 high"),
        (None, "clip --box -1,14,16,16", "not inside"),
        (None, "clip --box 1,2,3", "left, top, width and height"),
        (None, "clip --box 1,2,nan,x", "left, top, width and height"),
        (None, f"clip {BOX} --bins 0", "bins"),
        (None, f"clip {BOX} --out out.avi", ".gif or .mp4"),
        (None, f"clip {BOX} --csv clip/3.png", "overwrite the input"),
        (None, f"clip {BOX} --out a.gif --csv a.gif", "would overwrite --out"),
        (None, f"clip.mp4 {BOX} --out clip.mp4", "overwrite the input"),
        (None, f"missing {BOX}", "No such file"),
        (None, f". {BOX}", "holds no images"),
        (None, f"clip/1.png {BOX}", "two frames or more"),
        (None, f"old-tracked.csv {BOX} --csv b.csv", "not a video"),
        (None, f"clip {BOX} --out old.gif", "old-tracked.csv exists; give --csv"),
        (lambda: Path("clip-tracked.gif").touch(), f"clip {BOX}", "exists; give --out"),
        (None, f"clip {BOX} --csv clip.mp4/a.csv", "cannot write"),
        (None, "clip --box 40,2,8,8 --camshift", "rare around it"),
        (lambda: Path("a.txt").write_text("hello\n" * 999), f"a.txt {BOX}", "holds no video"),
        (lambda: folder(name="mask{}.png"), f"clip {BOX}", "more than one series"),
        (lambda: folder(name="{}.bmp"), f"clip {BOX}", "more than one series"),
        (lambda: Image.new("RGB", (9, 7)).save("clip/7.png"), f"clip {BOX}", "7.png is 9 by 7"),
        (lambda: cut("clip/7.png", 0.5), f"clip {BOX}", "7.png: it is damaged"),
        (lambda: cut("clip.mp4", 0.05), f"clip.mp4 {BOX}", "clip.mp4"),
        (lambda: cut("clip.mp4", 0.8), f"clip.mp4 {BOX}", "damaged"),
    ],
)
def test_bad_input_names_its_cause_and_nothing_is_lost(run, spoil, arguments, cause):
    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    folder()
    video(list(map(frame, LEFTS)))
    Path("old-tracked.csv").write_text("from an earlier run")
    if spoil:
        spoil()
    before, result = files(), run(f"track {arguments}")
    assert result.exit_code == 2
    assert cause in result.stderr
    assert files() == before
