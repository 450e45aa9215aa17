import io
import json
import math

import numpy as np
import pytest
import shapely
from PIL import Image

from detection.errors import InputError
from detection.imaging.decode import decode
from detection.labels.reading import MissingNamesError, read_labels

SIZE = (200, 100)
UPRIGHT = [[80, 45], [120, 45], [120, 55], [80, 55]]
TURNED = [[87, 34], [119, 58], [113, 66], [81, 42]]  # the same box, turned clockwise by the angle of a 3-4-5 triangle
ANGLE = math.atan2(3, 4)
BOX = "<bndbox><xmin>80</xmin><ymin>45</ymin><xmax>120</xmax><ymax>55</ymax></bndbox>"
YOLO = "0 0.5 0.5 0.2 0.1"


def picture(pixels=None, orientation=1):
    file, exif = io.BytesIO(), Image.Exif()
    exif[274] = orientation
    (Image.new("L", SIZE) if pixels is None else Image.fromarray(pixels)).save(file, "JPEG", exif=exif)
    return file.getvalue()


def read(folder, files, **options):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        content = picture() if content is None else content
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_labels(folder, **options)


def coco(file_name="a.jpg", name="Split", **annotation):
    return json.dumps(
        {
            "images": [{"id": 7, "file_name": file_name, "width": 200, "height": 100}],
            "categories": [{"id": 0, "name": "wood"}, {"id": 3, "name": name, "supercategory": "wood"}],
            "annotations": [{"id": 1, "image_id": 7, "category_id": 3, "bbox": [80, 45, 40, 10], **annotation}],
        }
    )


def voc(shape=BOX, size=SIZE):
    size = f"<size><width>{size[0]}</width><height>{size[1]}</height></size>"
    return f'<?xml version="1.0"?><annotation>{size}<object><name>split</name>{shape}</object></annotation>'


def labelme(kind, points, size=SIZE, **more):
    shape = {"label": "split", "shape_type": kind, "points": points, **more}
    return json.dumps({"shapes": [shape], "imagePath": "D:\\x\\a.jpg", "imageWidth": size[0], "imageHeight": size[1]})


def dota(separator=" ", number="{}", name="split"):
    return separator.join([*(number.format(value) for value in np.ravel(TURNED)), name, "0"])


MASK = {"size": [100, 200], "counts": [8045, *[10, 90] * 39, 10, 8045]}
CVAT_TURN = f"<attributes><attribute><name>rotation</name><value>{math.degrees(ANGLE)}</value></attribute></attributes>"
CASES = {
    "COCO box": ("annotations/all.json", coco(segmentation=[]), UPRIGHT),
    "COCO polygon": ("all.JSON", "\ufeff" + coco(segmentation=[np.ravel(TURNED).tolist()]), TURNED),
    "COCO turned by CVAT": ("all.json", coco(attributes={"rotation": math.degrees(ANGLE)}), TURNED),
    "COCO mask from CVAT": ("all.json", coco(segmentation=MASK, bbox=[], iscrowd=1, attributes={}), UPRIGHT),
    "COCO packed mask": ("all.json", coco(segmentation={"size": [100, 200], "counts": "]k7:j2"}), UPRIGHT),
    "COCO with a Windows path": ("all.json", coco("D:\\scans\\A.JPG"), UPRIGHT),
    "Pascal VOC": ("Annotations/a.xml", voc(), UPRIGHT),
    "Pascal VOC without a size": ("a.xml", voc(size=(0, 0)), UPRIGHT),
    "Pascal VOC turned by CVAT": ("a.xml", voc(BOX + CVAT_TURN), TURNED),
    "Pascal VOC from roLabelImg": (
        "a.xml",
        voc(f"<robndbox><cx>100</cx><cy>50</cy><w>40</w><h>10</h><angle>{ANGLE}</angle></robndbox>"),
        TURNED,
    ),
    "DOTA": ("labelTxt/a.txt", dota(), TURNED),
    "DOTA with headers": ("labelTxt/a.txt", f"imagesource:GoogleEarth\r\ngsd:0.14\r\n\r\n{dota()}\r\n", TURNED),
    "DOTA with tabs and decimal commas": ("a.txt", dota("\t", "{},0"), TURNED),
    "DOTA with commas and spaces in the name": ("a.txt", dota(",", name="split or shake"), TURNED),
    "X-AnyLabeling rotation": ("a.json", labelme("rotation", TURNED, direction=ANGLE + math.pi / 2), TURNED),
    "X-AnyLabeling rectangle of four points": ("a.json", labelme("rectangle", UPRIGHT), UPRIGHT),
    "X-AnyLabeling rectangle of two points": ("a.json", labelme("rectangle", UPRIGHT[3::-2]), UPRIGHT),
    "X-AnyLabeling polygon": ("a.json", labelme("polygon", [*TURNED, [100, 50]]), TURNED),
    "X-AnyLabeling on a larger copy": ("a.json", labelme("rectangle", [[160, 90], [240, 110]], (400, 200)), UPRIGHT),
}


@pytest.mark.parametrize("case", CASES)
def test_each_format_is_recognised_and_gives_the_same_shape(tmp_path, case):
    name, content, corners = CASES[case]
    found = read(tmp_path, {"images/a.jpg": None, name: content, "notes.json": "[]", "README.txt": "Hello"})
    (sample,) = found.samples
    assert (found.classes, sample.classes, found.faults) == (["crack"], ["crack"], [])
    assert found.formats[0].split()[0] == case.split()[0]
    outline = shapely.MultiPoint(sample.outlines[0] * SIZE).convex_hull
    assert outline.symmetric_difference(shapely.Polygon(corners)).area < 1e-6


@pytest.mark.parametrize("orientation", [5, 6, 7, 8])
@pytest.mark.parametrize("drawn_on", ["displayed", "stored"])
def test_labels_land_on_the_defect_of_a_turned_image(tmp_path, orientation, drawn_on):
    stored = np.zeros(SIZE[::-1], np.uint8)
    stored[8:24, 16:64] = 255
    data = picture(stored, orientation)
    shown = decode(data)[..., 0]
    canvas = stored if drawn_on == "stored" else shown
    spot, expected = (np.argwhere(pixels > 128)[:, ::-1] for pixels in (canvas, shown))
    labels = labelme("rectangle", [spot.min(0).tolist(), (spot.max(0) + 1).tolist()], canvas.shape[::-1])
    points = read(tmp_path, {"a.jpg": data, "a.json": labels}).samples[0].outlines[0] * shown.shape[::-1]
    assert np.r_[points.min(0), points.max(0)] == pytest.approx(np.r_[expected.min(0), expected.max(0) + 1])


@pytest.mark.parametrize(
    ("content", "reason"),
    [(coco(bbox=[5, 5, 0, 9], attributes={"rotation": 30}), "the box has no size"), (coco(iscrowd=1), "a crowd")],
)
def test_what_is_not_a_defect_is_skipped_and_reported(tmp_path, content, reason):
    found = read(tmp_path, {"a.jpg": None, "b.jpg": None, "all.json": content})
    assert ([sample.classes for sample in found.samples], found.unlabelled) == ([[]], [tmp_path / "b.jpg"])
    assert found.skipped_boxes[0].startswith(f"all.json, annotation 1: {reason}")


def test_a_corner_slightly_outside_and_an_unknown_class_are_kept(tmp_path):
    (sample,) = read(tmp_path, {"a.jpg": None, "c.json": coco(name="Worm Hole", bbox=[-4, 0, 20, 9])}).samples
    assert (sample.classes, sample.outlines[0].min()) == (["worm_hole"], -0.02)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", voc().encode("utf-16"), "a.xml is not UTF-8"),
        ("a.xml", voc()[:-5], "a.xml: unclosed token"),
        ("a.xml", voc("<bndbox/>"), "a.xml, object 1: 'xmin' is missing"),
        ("a.xml", voc(size=(100, 200)), "drawn on 100 × 200 pixels, but a.jpg has 200 × 100"),
        ("a.json", "{", "a.json: Expecting"),
        ("a.json", labelme("polygon", [[0, 0], [900, 0], [9, 9]]), "shape 1: the shape lies far outside"),
        ("a.json", coco(category_id=9), "annotation 1: category 9"),
        ("a.json", coco(bbox=[0.1, 0.1, 0.2, 0.2]), "must be pixels"),
        ("a.txt", dota() + "\n1 2 3", "a.txt, line 2: expected four"),
    ],
)
def test_a_faulty_file_is_named_and_costs_only_its_image(tmp_path, name, content, message):
    found = read(tmp_path, {"a.jpg": None, name: content, "b.jpg": None, "b.xml": voc()})
    assert ([sample.image.name for sample in found.samples], found.unlabelled) == (["b.jpg"], [])
    assert len(found.faults) == 1 and message in found.faults[0]


def test_missing_names_are_asked_for_by_count_and_can_be_supplied(tmp_path):
    with pytest.raises(MissingNamesError) as raised:
        read(tmp_path, {"a.jpg": None, "a.txt": "2 0.5 0.5 0.2 0.1"})
    assert raised.value.count == 3
    assert read_labels(tmp_path, ["knot", "pith", "Split"]).samples[0].classes == ["crack"]


def test_archives_side_by_side_keep_their_own_labels_and_names(tmp_path):
    files = {
        **{"0/images/train/a.jpg": None, "0/labels/train/a.txt": YOLO, "0/data.yaml": "names: [knot]"},
        **{"0/images/val/b.jpg": None, "0/labels/train/b.txt": YOLO},
        **{"1/obj_train_data/a.jpg": None, "1/obj_train_data/a.txt": YOLO, "1/obj.names": "resin"},
        **{"2/train2017/a.jpg": None, "2/val2017/a.jpg": None, "2/annotations/instances_val2017.json": coco()},
        **{"3/scans/c.jpg": None, "4/export/c.xml": voc()},
    }
    found = read(tmp_path, files)
    assert {sample.image.relative_to(tmp_path).as_posix(): sample.classes for sample in found.samples} == {
        "0/images/train/a.jpg": ["knot"],
        "1/obj_train_data/a.jpg": ["resin"],
        "2/val2017/a.jpg": ["crack"],
        "3/scans/c.jpg": ["crack"],
    }
    assert (found.formats, len(found.unlabelled)) == (["YOLO", "COCO", "Pascal VOC"], 2)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"x/a.jpg": None, "y/a.jpg": None, "all.json": coco()}, "could describe x/a.jpg or y/a.jpg"),
        ({"a.jpg": None, "new.json": coco(), "old.json": coco(name="knot")}, "label a.jpg differently"),
    ],
)
def test_an_unclear_pairing_is_not_guessed(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, files)


def test_frames_of_one_name_are_told_apart_by_the_folders_in_a_written_path(tmp_path):
    files = {"scans/B1/0.jpg": None, "scans/B2/0.jpg": None, "all.json": coco("D:\\mill\\B2\\0.jpg")}
    assert [sample.image for sample in read(tmp_path, files).samples] == [tmp_path / "scans/B2/0.jpg"]


def test_a_confined_reading_sees_nothing_above_its_folder(tmp_path):
    files = {"images/val/a.jpg": None, "labels/val/a.txt": YOLO, "data.yaml": "names: [knot]", "up/c.txt": YOLO}
    read(tmp_path, files | {"up/b.jpg": None, "up/c.jpg": None, "away/all.json": coco("../up/b.jpg")})
    assert read_labels(tmp_path / "images/val").samples[0].classes == ["knot"]
    for folder, message in {"images/val": "No image has", "away": "No image has", "up": "no class names"}.items():
        with pytest.raises(InputError, match=message):
            read_labels(tmp_path / folder, confined=True)
