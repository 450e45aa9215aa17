import pytest

from detection.synthetic import SCALE, Wood, generate

CLASSES = ["live_knot", "dead_knot", "missing_knot", "knot_with_crack"]
KNOTTY = Wood(length_mm=120, width_mm=60, knots_per_m=25, cracks_per_m=0, resin_per_m=0, pith_chance=0)


@pytest.fixture
def labelled(tmp_path):
    """Six short boards. Five train, which leaves one crop over from batches of two."""
    folder = tmp_path / "labelled"
    folder.mkdir()
    (folder / "classes.txt").write_text("\n".join(CLASSES))
    for seed in range(6):
        board = generate(seed, KNOTTY)
        size_mm = board.pixels.shape[0] * SCALE.along, board.pixels.shape[1] * SCALE.across
        outlines = SCALE.along_first((board.defects.corners_mm + board.origin_mm) / size_mm).reshape(-1, 8)
        rows = [[CLASSES.index(name), *outline] for name, outline in zip(board.defects.classes, outlines, strict=True)]
        (folder / f"{seed}.jpg").write_bytes(board.jpeg())
        (folder / f"{seed}.txt").write_text("\n".join(" ".join(map(str, row)) for row in rows))
    return folder


@pytest.fixture
def quick(labelled):
    """Arguments for `train` or `ablate` that make an epoch on the labelled boards two tiny steps."""
    options = f"--mm-per-px {SCALE.x},{SCALE.y} --length-axis y --no-pretrained --batch 2 --crop-px 96 64 --epochs 2"
    return [labelled, *options.split()]


@pytest.fixture
def interrupted(knotline, monkeypatch):
    """Runs a command as if Ctrl-C were pressed after the first epoch of the architecture `at`."""

    def run(command, *arguments, at):
        def stop(recipe, epoch, losses):
            if recipe.architecture == at:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch:
            patch.setattr(f"detection.commands.{command}.report_epoch", stop)
            assert knotline(command, *arguments).status == 130

    return run
