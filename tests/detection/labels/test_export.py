import io

import numpy as np
import pytest
from PIL import Image

import detection.networks  # noqa: F401  (sets Ultralytics offline)
from detection.imaging.decode import decode
from detection.labels.export import EXPORTS, ExportImage, export_files
from detection.labels.reading import read_labels

from ultralytics.data.converter import convert_coco  # isort: skip
from ultralytics.data.dataset import YOLODataset  # isort: skip
from ultralytics.data import utils  # isort: skip

CLASSES = ["live_knot", "no", "crack"]
SPOT = np.array([[0.25, 0.25], [0.5, 0.25], [0.5, 0.5], [0.25, 0.5]])
OVER_THE_EDGE = np.array([[0.8, 0.7], [1.2, 0.7], [1.2, 0.8], [0.8, 0.8]])


def image(name, format, orientation=1, white=255):
    pixels = np.zeros((64, 128), np.min_scalar_type(white))
    pixels[16:32, 32:64] = white
    file, exif = io.BytesIO(), Image.Exif()
    exif[274] = orientation
    Image.fromarray(np.rot90(pixels) if orientation == 6 else pixels).save(file, format, exif=exif)
    return ExportImage(name, file.getvalue, 128, 64, ["live_knot", "crack", "crack"], [SPOT, OVER_THE_EDGE, SPOT + 2])


IMAGES = [
    image("a/images/дошка 1.JPG", "JPEG"),
    image("b/дошка 1.jfif", "JPEG", orientation=6),
    image("b/дошка 1.ppm", "PPM"),
    image("../twelve bits.png", "PNG", white=4095),
    image("z.tif", "TIFF", orientation=6),
]


def exported(kind, folder, images=IMAGES):
    for name, data in export_files(kind, iter(images), CLASSES):
        assert not (folder / name).exists()
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def assert_ultralytics_loads(data, task, counts):
    for split, count in counts.items():
        dataset = YOLODataset(img_path=data[split], data=data, task=task, augment=False, imgsz=128)
        assert len(dataset) == count
        for at, label in enumerate(dataset.labels):
            assert label["cls"].ravel().tolist() == [0, 2]
            assert label["bboxes"] == pytest.approx(np.array([[0.375, 0.375, 0.25, 0.25], [0.9, 0.75, 0.2, 0.1]]), 1e-4)
            assert dataset.load_image(at)[0][18:30, 34:62].min() > 200
            assert dataset[at]["bboxes"].shape == (2, 5 if task == "obb" else 4)


@pytest.mark.parametrize(("kind", "task"), [("yolo", "detect"), ("yolo-obb", "obb")])
@pytest.mark.parametrize("count", [1, 5])
def test_ultralytics_loads_the_yolo_export_as_it_is(tmp_path, monkeypatch, kind, task, count):
    monkeypatch.setattr(utils, "check_font", lambda name: None)  # which would download one
    data = utils.check_det_dataset(str(exported(kind, tmp_path, IMAGES[:count]) / "data.yaml"))
    assert list(data["names"].values()) == CLASSES
    assert_ultralytics_loads(data, task, {"train": max(1, count - 1), "val": 1})


def test_ultralytics_converts_the_coco_export(tmp_path):
    folder, converted = exported("coco", tmp_path / "coco"), tmp_path / "yolo"
    convert_coco(str(folder / "annotations"), str(converted), use_segments=True, cls91to80=False)
    (folder / "images").replace(converted / "images")
    data = {split: str(converted / "images" / split) for split in ("train", "val")}
    assert_ultralytics_loads(data | {"names": dict(enumerate(CLASSES))}, "obb", {"train": 4, "val": 1})


@pytest.mark.parametrize("kind", EXPORTS)
def test_an_export_reads_back_and_names_what_it_left_out(tmp_path, kind):
    clear, broken = (ExportImage(name, read, 128, 64, [], []) for name, read in (("c", IMAGES[0].read), ("d", bytes)))
    found = read_labels(exported(kind, tmp_path, [*IMAGES, clear, broken]))
    assert (found.classes, found.faults, found.unlabelled) == (CLASSES, [], [])
    assert sorted(sample.classes for sample in found.samples) == [[], *[["live_knot", "crack"]] * 5]
    for sample in found.samples:
        assert decode(sample.image.read_bytes()).shape == (64, 128, 3)
        assert not sample.classes or sample.outlines[0] == pytest.approx(SPOT)
    assert (tmp_path / "left-out.txt").read_text() == "d: The file is empty.\n"
