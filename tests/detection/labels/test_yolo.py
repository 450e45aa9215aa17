import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.errors import InputError
from detection.labels.reading import read_labels

BOX = [[0.4, 0.45], [0.6, 0.45], [0.6, 0.55], [0.4, 0.55]]


def dataset(folder, labels, names=("classes.txt", "Live_Knot\nsplit\n")):
    for name, content in {"images/a.JPG": b"", "labels/a.txt": labels, names[0]: names[1]}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_labels(folder)


@pytest.mark.parametrize(
    "text",
    [
        "1 0.5 0.5 0.2 0.1",
        "\ufeff1 0.5 0.5 0.2 0.1\r\n\r\n",
        "\n1\t0.5\t0.5\t0.2\t0.1\n",
        "1,0.5,0.5,0.2,0.1",
        "1, 0.5, 0.5, 0.2, 0.1",
        "1 0,5 0,5 0,2 0,1",
        "1;0,5;0,5;0,2;0,1",
        "1.0 5e-1 .5 0.2 0.1",
        "1 0.4 0.45 0.6 0.45 0.6 0.55 0.4 0.55",
    ],
)
def test_each_way_of_typing_a_label_gives_the_same_box(tmp_path, text):
    (sample,) = dataset(tmp_path, text).samples
    assert sample.classes == ["crack"]
    assert sample.outlines[0] == pytest.approx(np.array(BOX))


@given(st.lists(st.tuples(st.floats(-0.05, 1.05), st.floats(-0.05, 1.05)), max_size=20))
def test_an_outline_reads_back_exactly_even_slightly_outside_the_image(tmp_path_factory, points):
    points = [(0.1, 0.1), (0.2, 0.3), (0.3, 0.1), *points]
    found = dataset(
        tmp_path_factory.mktemp("labels"), "0 " + " ".join(repr(value) for point in points for value in point)
    )
    assert found.samples[0].outlines[0].tolist() == [list(point) for point in points]


@pytest.mark.parametrize("yaml", ['path: "D:\\users\\x"\nnames: [knot, split]', "names:\n  1: split\n  0: knot"])
def test_only_the_names_are_taken_from_data_yaml(tmp_path, yaml):
    assert dataset(tmp_path, "1 0.5 0.5 0.2 0.1", ("data.yaml", yaml)).classes == ["knot", "crack"]


def test_an_empty_file_is_a_clear_board_and_no_file_is_an_unlabelled_image(tmp_path):
    (tmp_path / "b.png").touch()
    found = dataset(tmp_path, "")
    assert ([sample.classes for sample in found.samples], found.unlabelled) == ([[]], [tmp_path / "b.png"])


def test_a_box_without_size_is_skipped_and_reported(tmp_path):
    found = dataset(tmp_path, "0 0.5 0.5 0 0.1\n1 0.5 0.5 0.2 0.1")
    assert (found.samples[0].classes, found.skipped_boxes) == (["crack"], ["a.txt, line 1: the box has no size"])


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("0 0.5 0.5 0.2 0.1".encode("utf-16"), "a.txt is not UTF-8"),
        ("2 0.5 0.5 0.2 0.1", "line 1: class 2 is not one of the 2"),
        ("\n0 0.5 0.5 0.2", "line 2: expected a class"),
        ("0 300 200 20 10", "shares of the image's size"),
        ("0 nan 0.5 0.2 0.1", "shares of the image's size"),
    ],
)
def test_a_faulty_label_file_is_named(tmp_path, labels, message):
    with pytest.raises(InputError, match=message):
        dataset(tmp_path, labels)


def test_class_names_are_never_assumed(tmp_path):
    with pytest.raises(InputError, match="no class names"):
        dataset(tmp_path, "0 0.5 0.5 0.2 0.1", ("notes.md", ""))


@pytest.mark.parametrize("yaml", ["names:\n\t0: knot\n\t1: crack", "names:\xa0[knot,\xa0crack]"])
def test_class_names_may_be_typed_with_tabs_or_pasted_from_a_page(tmp_path, yaml):
    assert dataset(tmp_path, "1 0.5 0.5 0.2 0.1", ("data.yaml", yaml)).classes == ["knot", "crack"]


@pytest.mark.parametrize(
    ("yaml", "message"), [("names: {0: knot, 1: }", "class 1 has no name"), ("names: {0: a, 2: b}", "names no class 1")]
)
def test_a_class_without_a_name_is_pointed_out(tmp_path, yaml, message):
    with pytest.raises(InputError, match=message):
        dataset(tmp_path, "0 0.5 0.5 0.2 0.1", ("data.yaml", yaml))
