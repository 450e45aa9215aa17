import subprocess

import numpy as np
import pytest

from tests.support import REAL_DATA

BOARDS = REAL_DATA / "vsb-boards"
FRAME_MM = np.array([153.6, 168])
WOOD_FROM_MM = {"board-a": (0, 10), "board-b": (15, 10), "board-c": (0, 10)}  # where it begins in the first frame


def labelled_knots_mm(name):
    classes = (BOARDS / name / "classes.txt").read_text().lower().split()
    rows = (
        (frame, line.split())
        for frame in range(31)
        for line in (BOARDS / name / f"{name}_top_{frame}.txt").read_text().splitlines()
    )
    centres = [(frame + float(row[2]), float(row[1])) for frame, row in rows if "knot" in classes[int(row[0])]]
    return centres * FRAME_MM - WOOD_FROM_MM[name]


@pytest.mark.realdata
def test_real_boards_by_curl_and_by_browser_are_measured_and_their_knots_found(site, administrator, inspect_upload):
    site.add_camera(scale=["--mm-per-px", "0.06,0.15", "--length-axis", "y"])
    for frame in range(31):
        url = f"{site.url}/api/v1/scans?board=board-a&side=top&frame={frame}&last={str(frame == 30).lower()}"
        image = f"@{BOARDS}/board-a/board-a_top_{frame}.jpg"
        curl = ["curl", "--fail", "-sS", "-H", f"Authorization: Bearer {site.token}", "--data-binary", image, url]
        subprocess.run(curl, check=True, stdout=subprocess.DEVNULL)
    administrator.goto(f"{site.url}/uploads/")
    administrator.get_by_label("Choose files").set_input_files([*BOARDS.glob("board-[bc]/*")])
    inspect_upload("0.12", "0.30")
    site.finished(f"{site.url}/api/v1/boards/1")
    site.command(
        "shell", "-c", "Board.objects.update(line=Line.objects.get())"
    )  # so that the camera may read all three

    for number, name in enumerate(WOOD_FROM_MM, 1):
        board = site.get(f"{site.url}/api/v1/boards/{number}")
        assert (board["id"], board["status"], board["incomplete_sides"]) == (name, "done", []) and board["grade"]
        assert (board["length_mm"], board["width_mm"]) == pytest.approx((4750, 150), rel=0.02)
        defects, labels = board["sides"]["top"], labelled_knots_mm(name)
        knots = np.array([np.mean(defect["polygon_mm"], 0) for defect in defects if "knot" in defect["class"]])
        found = (np.linalg.norm(labels[:, None] - knots, axis=2).min(1) <= 15).mean()
        print(f"{name}: {found:.1%} of {len(labels)} knots, {len(defects) / len(labels):.2f} detections each")
        assert found >= 0.85 and len(defects) <= 1.4 * len(labels)
