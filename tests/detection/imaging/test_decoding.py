"""However a scan was saved, the same defects come out, in the same millimetres."""

import io
import json
import re
import subprocess
import sys
from importlib import import_module

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from detection.errors import InputError
from detection.imaging.decode import check_image, decode
from detection.imaging.resample import load_image, load_side
from detection.imaging.scale import Scale
from detection.synthetic import SCALE
from tests.support import ROOT, board_with, encoded, knotty_board, sources


def saved(format, mode="RGB", image=None, **options):
    file = io.BytesIO()
    image = image or Image.fromarray(knotty_board().pixels[..., ::-1])
    (image.quantize(256) if mode == "P" else image.convert(mode)).save(file, format, **options)
    return file.getvalue()


def assert_finds_the_knots(detector, data, scale=SCALE):
    side = detector.on_side(sources([data]), scale)
    assert (side.layout.length_mm, side.layout.width_mm) == pytest.approx((800, 150), abs=2)
    assert side.defects.centre_mm == pytest.approx(knotty_board().defects.centre_mm, abs=3)
    assert side.defects.length_mm == pytest.approx(knotty_board().defects.length_mm, rel=0.25)


@pytest.mark.parametrize(
    ("format", "mode"),
    [
        *((format, "RGB") for format in ("JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM")),
        *(("PNG", mode) for mode in ("L", "LA", "P", "RGBA")),
        *(("TIFF", mode) for mode in ("L", "P", "RGBA", "CMYK")),
        ("JPEG", "L"),
        ("JPEG", "CMYK"),
        ("BMP", "P"),
        ("PPM", "L"),
    ],
)
def test_each_format_and_colour_mode_gives_the_same_defects(detector, format, mode):
    data = saved(format, mode)
    assert check_image(data).format == format
    assert_finds_the_knots(detector, data)
    colour = load_image(data, SCALE, 0.48).pixels.mean((0, 1))
    if not mode.startswith("L"):
        assert colour == pytest.approx(knotty_board().pixels.mean((0, 1)), abs=3)


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(2, 9))
def test_exif_orientation_is_applied_once(format, orientation):
    upright = Image.fromarray(knotty_board().pixels[:500, :, ::-1])
    exif = Image.Exif()
    exif[0x0112] = {6: 8, 8: 6}.get(orientation, orientation)  # the turn that undoes it
    upright.info["exif"] = exif.tobytes()
    stored = Image.fromarray(np.asarray(ImageOps.exif_transpose(upright)))
    exif[0x0112] = orientation
    frame = load_image(saved(format, image=stored, exif=exif), SCALE, 0.48)
    assert (frame.header.width_px, frame.header.height_px) == upright.size
    assert cv2.absdiff(frame.pixels, load_image(encoded(knotty_board().pixels[:500]), SCALE, 0.48).pixels).mean() < 4


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize("bits", [10, 12, 16])
def test_a_deep_image_is_scaled_by_its_bit_depth(suffix, bits):
    pixels = knotty_board().pixels[:400]
    deep = (pixels / 255 * (2**bits - 1)).round().astype(np.uint16)
    loaded, clean = (load_image(data, SCALE, 0.48).pixels for data in (encoded(deep, suffix), encoded(pixels)))
    assert cv2.absdiff(loaded, clean).max() <= 2


def test_a_dark_frame_of_a_deep_side_stays_dark():
    deep = knotty_board().pixels[:400].astype(np.uint16) * 16
    (bright, dark), _ = load_side(sources([encoded(deep), encoded(deep // 8)]), SCALE, 0.48)
    assert dark.pixels.mean() == pytest.approx(bright.pixels.mean() / 8, abs=1)


def test_a_board_along_x_gives_the_same_millimetres(detector):
    assert_finds_the_knots(detector, encoded(cv2.transpose(knotty_board().pixels)), Scale(SCALE.y, SCALE.x, "x"))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "BMP", "TIFF", "WEBP", "PPM"])
def test_a_file_that_is_cut_short_is_refused(format):
    data = saved(format)
    for attempt in (check_image, lambda data: load_image(data, SCALE, 0.48)):
        with pytest.raises(InputError, match=r"cut short|not a readable"):
            attempt(data[: len(data) * 2 // 3])


@pytest.mark.parametrize(("data", "reason"), [(b"", "empty"), (b"0 0.5 0.5 0.1 0.1", "not a readable")])
def test_what_is_no_image_is_refused(data, reason):
    with pytest.raises(InputError, match=reason):
        check_image(data)


def test_an_image_past_the_limit_is_refused_from_its_header():
    with pytest.raises(InputError, match="the limit is 300 million"):
        check_image(b"P6 20000 20000 255 ")


def test_a_wrong_scale_is_named_before_memory_is_spent():
    with pytest.raises(InputError, match="Check the scale"):
        load_image(encoded(np.zeros((10, 500, 3), np.uint8)), Scale(5, 5, "y"), 0.48)


@pytest.mark.parametrize("suffix", [".png", ".tif"])
@pytest.mark.parametrize(("channels", "dtype"), [(1, np.uint8), (1, np.uint16), (3, np.uint8), (3, np.uint16)])
def test_a_large_image_is_halved_as_it_is_decoded_and_keeps_its_colours_and_depth(monkeypatch, suffix, channels, dtype):
    monkeypatch.setattr("detection.imaging.decode._LARGE_PIXELS", 100)
    half = knotty_board().pixels[300:340, 100:130, :channels].astype(dtype) * (np.iinfo(dtype).max // 255)
    pixels = decode(encoded(half.repeat(2, 0).repeat(2, 1), suffix), may_shrink_by=4)
    assert pixels.dtype == dtype and np.array_equal(pixels, np.broadcast_to(half, (40, 30, 3)))


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
@pytest.mark.parametrize("suffix", [".jpg", ".tif"])
def test_a_line_scan_strip_is_inspected_within_bounded_memory(tmp_path, suffix):
    board = board_with(("dead_knot", 3000, 70, 30, 26, 90), length_mm=4300)
    rows, columns = board.pixels.shape[:2]
    path = tmp_path / f"strip{suffix}"
    # Pillow writes a TIFF uncompressed and in one piece, which is the worst case.
    Image.fromarray(board.pixels[..., ::-1]).resize((4096, 44_000), Image.Resampling.NEAREST).save(path)
    scale = f"{columns * SCALE.x / 4096},{rows * SCALE.y / 44_000}"
    script = "import workers.cli\ntry: workers.cli.main()\nfinally: print(open('/proc/self/status').read())"
    command = [sys.executable, "-c", script, "detect", "--as-board", path, "--mm-per-px", scale, "--length-axis", "y"]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
    path.unlink()
    line = json.loads(output.splitlines()[0])
    assert line["length_mm"] == pytest.approx(4300, abs=3)
    assert [np.mean(defect["polygon_mm"], 0) for defect in line["sides"]["top"]] == [pytest.approx([3000, 70], abs=3)]
    assert int(re.search(r"VmHWM:\s+(\d+) kB", output)[1]) < 1.5 * 2**20


def test_a_bad_file_gets_its_reason_after_ultralytics_has_patched_pillow():
    import_module("detection.networks.yolo")
    with pytest.raises(InputError, match="not a readable"):
        check_image(b"not an image")


def test_a_jpeg_that_was_closed_early_is_cut_short():
    data = knotty_board().jpeg()
    with pytest.raises(InputError, match="cut short"):
        load_image(data[: len(data) // 2] + b"\xff\xd9", SCALE, 0.48)


def test_an_orientation_that_only_one_library_reads_does_not_stretch_the_board():
    file, pixels = io.BytesIO(), knotty_board().pixels
    Image.fromarray(pixels).save(file, "JPEG", xmp=b'<rdf:Description tiff:Orientation="6"/>')
    assert load_image(file.getvalue(), SCALE, 0.48).length_mm == pytest.approx(len(pixels) * SCALE.y)
