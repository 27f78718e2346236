"""`segment` on the files that people have."""

import struct
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from PIL import Image

CLEAN = np.repeat([[[200, 40, 40], [90, 170, 240]]], 12, axis=1).repeat(16, axis=0).astype(np.uint8)
NOISY = (CLEAN + np.random.default_rng(0).integers(-2, 3, CLEAN.shape)).astype(np.uint8)


def pixels(name, mode=None):
    with Image.open(name) as image:
        return np.asarray(image.convert(mode) if mode else image).astype(int)


def png(width, height, depth, rows, color_type=2):
    """A file that Pillow would not write."""
    header = struct.pack(">IIBBBBB", width, height, depth, color_type, 0, 0, 0)
    chunks = b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks
    )


@pytest.mark.parametrize("option", ["", "--smooth"])
@pytest.mark.parametrize(
    ("mode", "suffix", "written"),
    [("RGB", "png", "RGB"), ("L", "png", "L"), ("P", "gif", "RGB"), ("CMYK", "tif", "RGB")],
)
def test_noise_goes_and_the_edge_stays(run, mode, suffix, written, option):
    given = Image.fromarray(NOISY)
    (given.quantize() if mode == "P" else given.convert(mode)).save(f"in.{suffix}")
    result = run(f"segment in.{suffix} --out out.png {option}")
    assert ("smoothed" if option else "2 regions") in result.stdout
    assert np.abs(pixels("out.png") - Image.fromarray(CLEAN).convert(written)).max() <= 1


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_transparency_is_kept_or_laid_on_white(run, mode):
    given = Image.fromarray(CLEAN).convert(mode)
    given.putalpha(Image.fromarray(np.repeat(np.uint8([0, 200]), 8)[:, None].repeat(24, axis=1)))
    given.save("in.png")
    run("segment in.png --out out.png")
    np.testing.assert_array_equal(pixels("out.png"), given)
    run("segment in.png --out out.bmp")
    assert (pixels("out.bmp")[:8] == 255).all()


@pytest.mark.parametrize("suffix", ["png", "tif", "pgm"])
def test_sixteen_bit_grey_keeps_its_depth(run, suffix):
    deep = np.where(CLEAN[..., 0] > 100, 50001, 9003).astype(np.uint16)
    Image.fromarray(deep).save(f"in.{suffix}")
    run(f"segment in.{suffix} --out out.png")
    np.testing.assert_array_equal(pixels("out.png"), deep)
    run(f"segment in.{suffix} --out out.bmp")
    np.testing.assert_array_equal(pixels("out.bmp"), np.rint(deep / 257))


def test_twelve_bits_stored_in_sixteen_are_not_taken_for_black(run):
    deep = np.where(CLEAN[..., 0] > 100, 3000, 2000).astype(np.uint16)
    Image.fromarray(deep).save("in.png")
    assert "2 regions" in run("segment in.png --out out.png").stdout
    np.testing.assert_array_equal(pixels("out.png"), deep)


def test_a_hot_pixel_does_not_darken_the_rest(run):
    deep = np.where(CLEAN[..., 0] > 100, 3000, 2000).astype(np.uint16)
    deep[3, 3] = deep[9, 20] = 65535
    Image.fromarray(deep).save("in.png")
    assert "2 regions" in run("segment in.png --out out.png").stdout


@pytest.mark.parametrize("orientation", range(1, 9))
def test_twelve_bit_color_is_read_as_eight_bit_color_is(run, orientation):
    given = CLEAN.copy()
    given[:8, :12] = 20, 220, 20
    tags = [(274, "H", 1, orientation)]
    for name, levels in {"8": given, "12": np.rint(given / 255 * 4095).astype(np.uint16)}.items():
        tifffile.imwrite(f"{name}.tif", levels, photometric="rgb", extratags=tags)
        assert "3 regions" in run(f"segment {name}.tif --out {name}.png").stdout
    np.testing.assert_array_equal(pixels("12.png"), pixels("8.png"))


def test_twelve_bits_in_a_ppm_or_beside_transparency(run):
    deep = np.rint(CLEAN / 255 * 4095).astype(">u2")
    Path("in.ppm").write_bytes(b"P6 24 16 65535\n" + deep.tobytes())
    run("segment in.ppm --out out.png")
    np.testing.assert_array_equal(pixels("out.png"), CLEAN)
    deep[..., 1] = 65535
    Path("in.png").write_bytes(
        png(24, 16, 16, b"".join(b"\0" + r[:, :2].tobytes() for r in deep), 4)
    )
    run("segment in.png --out out.png")
    np.testing.assert_array_equal(pixels("out.png", "L"), CLEAN[..., 0])


@pytest.mark.parametrize("white", [np.uint8(255), np.uint16(4095), np.uint16(65535)])
def test_a_tiff_in_which_0_is_white(run, white):
    tifffile.imwrite("in.tif", (CLEAN[..., 0] > 100) * white, photometric="miniswhite")
    run("segment in.tif --out out.bmp")
    assert pixels("out.bmp")[0, [0, -1]].tolist() == [0, 255]


@pytest.mark.parametrize("name", ["map.npy", "map.png", "map.tif"])
def test_a_label_map(run, name):
    Image.fromarray(NOISY).save("in.png")
    run(f"segment in.png --labels {name}")
    labels = np.load(name) if name.endswith("npy") else pixels(name)
    np.testing.assert_array_equal(labels, CLEAN[..., 0] < 100)


def test_sixteen_bit_color_keeps_its_shades(run):
    rows = b"".join(b"\0" + (row.astype(int) * 257).astype(">u2").tobytes() for row in CLEAN)
    Path("in.png").write_bytes(png(24, 16, 16, rows))
    run("segment in.png --out out.png")
    np.testing.assert_array_equal(pixels("out.png"), CLEAN)


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif"])
def test_exif_rotation_is_applied_once(run, suffix):
    exif = Image.Exif()
    exif[0x0112] = 6  # a quarter turn clockwise
    faithful = {"quality": 100, "subsampling": 0} if suffix == "jpg" else {}
    Image.fromarray(CLEAN).save(f"in.{suffix}", exif=exif, **faithful)
    run(f"segment in.{suffix} --out out.png")
    assert np.abs(pixels("out.png") - np.rot90(CLEAN, -1)).max() <= 2
    with Image.open("out.png") as written:
        assert 0x0112 not in written.getexif()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("missing.png --out out.png", "No such file"),
        ("text.png --out out.png", "not an image"),
        ("cut.png --out out.png", "damaged"),
        ("large.png --out out.png", "6000 by 5000, is over the limit"),
        ("vast.png --out out.png", "over the limit"),
        ("hot.tif --out out.png", "outside 0 to 1"),
        ("in.png --labels out.jpg", ".npy, .tif or .png"),
        ("wide.png --out out.png --spatial-bandwidth 500", "limit of --spatial-bandwidth is 80"),
        ("in.png --out out.xyz", ".png"),
        ("in.png --out ./in.png", "overwrite the input"),
        ("in.png --out link.png", "overwrite the input"),
        ("in.png --out in.png/out.png", "cannot write"),
        ("in.png --out out.png --range-bandwidth 1e300", "range_bandwidth"),
    ],
)
def test_bad_input_is_one_line_and_nothing_is_lost(run, arguments, cause):
    Image.fromarray(NOISY).save("in.png")
    Image.fromarray(np.float32(NOISY[..., 0])).save("hot.tif")
    Image.new("L", (1000, 1000)).save("wide.png")
    Path("link.png").symlink_to("in.png")
    Path("text.png").write_text("hello")
    Path("cut.png").write_bytes(Path("in.png").read_bytes()[:300])
    # These hold no pixels, so decoding them would give another error.
    Path("large.png").write_bytes(png(6000, 5000, 8, b""))
    Path("vast.png").write_bytes(png(10**5, 10**5, 8, b""))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(f"segment {arguments}")
    assert (result.exit_code, result.stderr.count("\n")) == (2, 1)
    assert cause in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_missing_extra_is_one_line():
    script = "import sys; sys.modules['av'] = None; import meanshift_conformance.__main__"
    words = [sys.executable, "-c", script, "segment", "a.png", "--out", "b.png"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "meanshift-spec[vision]" in done.stderr
