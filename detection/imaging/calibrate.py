"""Works out a scan's scale from the known size of the board in it."""

from collections.abc import Sequence
from contextlib import suppress

from detection.errors import InputError
from detection.imaging.decode import read_header
from detection.imaging.layout import measure
from detection.imaging.resample import Source, load_side
from detection.imaging.scale import Axis, Optics, Scale

_MM_PER_PX = 0.25  # finer than the model's, since an error of one pixel in the width scales the whole board


def scale_from_size(
    sources: Sequence[Source | None],
    length_axis: Axis,
    width_mm: float,
    length_mm: float | None,
    optics: Optics = Scale.optics,
) -> Scale:
    """Without `length_mm` the pixels are taken to be square. So they are where the advance gives the length."""
    length_mm = None if optics.advance_mm else length_mm
    # First suppose that the board fills the picture, then see how much of it the board does fill.
    guess = filling_scale(sources, length_axis, width_mm, length_mm, optics)
    frames, problems = load_side(sources, guess, _MM_PER_PX)
    if not any(frames):
        raise InputError(next(iter(problems.values())))
    layout = measure(frames, _MM_PER_PX)
    if length_mm and not layout.complete:
        raise InputError("Part of the side was not seen, so its known length cannot give the scale.")
    across = guess.across * (width_mm / layout.width_mm)
    along = guess.along * length_mm / layout.length_mm if length_mm else across
    return Scale.on_board(along, across, length_axis).through(optics)


def filling_scale(
    sources: Sequence[Source | None], length_axis: Axis, width_mm: float, length_mm: float | None, optics: Optics
) -> Scale:
    """The scale at which the images are together of this size."""
    sizes_px = []
    for source in filter(None, sources):
        with suppress(InputError):  # the inspection names a damaged frame
            header = read_header(source())
            sizes_px.append((header.width_px, header.height_px)[:: 1 if length_axis == "x" else -1])
        if sizes_px and optics.advance_mm:  # an area camera's many frames are all of one size
            break
    if not sizes_px:
        raise InputError("None of the side's images can be read.")
    across = width_mm / max(size[1] for size in sizes_px)
    along = length_mm / sum(size[0] for size in sizes_px) if length_mm else across
    return Scale.on_board(along, across, length_axis).through(optics)
