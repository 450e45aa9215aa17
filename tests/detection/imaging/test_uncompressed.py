import io

import cv2
import numpy as np
import pytest
from PIL import Image

from detection.imaging.decode import decode
from detection.imaging.uncompressed import shrunk_in_place
from tests.support import encoded


def saved(pixels, format, mode="RGB", **options):
    Image.fromarray(pixels[..., ::-1]).convert(mode).save(file := io.BytesIO(), format, **options)
    return file.getvalue()


SPECKLES = np.random.default_rng(0).integers(0, 256, (90, 63, 3), np.uint8)  # BMP pads rows of this width


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize(
    ("format", "options"), [("BMP", {}), ("PPM", {}), ("TIFF", {}), ("TIFF", {"tiffinfo": {278: 7}})]
)
def test_an_uncompressed_image_shrinks_in_place_to_what_decoding_gives(format, options, mode):
    data = saved(SPECKLES, format, mode, **options)
    assert np.array_equal(shrunk_in_place(data, 3), cv2.resize(decode(data), (21, 30), interpolation=cv2.INTER_AREA))
    assert shrunk_in_place(data[:-200], 3) is None


@pytest.mark.parametrize(
    "data",
    [
        saved(SPECKLES, "TIFF", compression="tiff_lzw"),
        saved(SPECKLES, "TIFF", tiffinfo={274: 3}),  # upside down
        saved(SPECKLES, "TIFF", "CMYK"),
        saved(SPECKLES, "BMP", "P"),
        saved(SPECKLES, "WEBP"),
        saved(SPECKLES, "PNG"),
        encoded(SPECKLES.astype(np.uint16) * 256, ".ppm"),
    ],
    ids=range(7),
)
def test_any_other_image_is_left_to_the_decoder(data):
    assert shrunk_in_place(data, 3) is None
