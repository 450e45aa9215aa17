"""QA uploads a labelled and an unlabelled batch, finds mistakes and corrects them. A model then learns from that."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.support import knotty_board, labelled_boards, zipped


def choose_files(page, files):
    chosen = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.get_by_label("Choose files").set_input_files(chosen)


def drag(page, start, by):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(start[0] + by[0], start[1] + by[1], steps=4)
    page.mouse.up()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def add_reference_batch(page):
    page.get_by_role("link", name="Quality").click()
    page.get_by_role("link", name="Labelled batches").click()
    choose_files(
        page,
        {"spruce.zip": zipped(labelled_boards(*range(6), names=("Totast", "live knot", "cracked knot", "knot hole")))},
    )
    page.get_by_label("“totast”").select_option("dead_knot")
    page.get_by_label("mm per pixel, left to right").fill("0.4")
    page.get_by_label("mm per pixel, top to bottom").fill("0.6")
    page.get_by_label("Top to bottom (y)").check()
    page.get_by_role("button", name="Save and measure").click()
    expect(page.locator("main table").first).to_contain_text(re.compile(r"0\.\d{3}"))
    page.get_by_role("link", name="default").click()


def correct_by_mouse_and_keyboard(page):
    """The dead knot becomes a live one, the live one is rejected, and a crack is drawn, moved and turned."""
    page.get_by_role("link", name="Review", exact=True).click()
    expect(page.locator("[data-ready] .editing polygon")).to_have_count(2)
    page.get_by_role("button", name="Draw").click()
    viewer = page.locator(".viewer")
    viewer.scroll_into_view_if_needed()
    drag(page, middle(viewer), (120, 6))
    page.keyboard.press("4")
    chosen = page.locator(".editing polygon.chosen")
    x, y = middle(chosen)
    drag(page, (x, y), (0, 30))
    assert middle(chosen) == pytest.approx((x, y + 30), abs=2)
    grip = middle(page.locator(".editing circle"))
    drag(page, grip, (0, (grip[0] - x) * math.tan(math.radians(10))))
    for key in ("e", "ArrowRight", "j", "1", "j", "x", "u", "x", "s"):
        page.keyboard.press(key)
    expect(page.locator("#corrections")).to_contain_text("Grade: 2 → 1")
    expect(page.locator("tr[data-number]")).to_contain_text(["Live knot", "Crack"])
    expect(page.locator("tr[data-number]").last).to_contain_text(re.compile(r"\b16[789]°"))


def test_correct_fine_tune_compare_promote_and_roll_back(site, administrator, inspect_upload):
    page = administrator
    add_reference_batch(page)
    slider = page.locator("#thresholds [data-class=dead_knot]")
    slider.get_by_role("slider").fill("0.99")
    expect(slider.locator("td").last).to_have_text("0%")
    page.get_by_role("link", name="Worst mistakes").click()
    expect(page.locator(".gallery .scene").first).to_be_visible()

    page.get_by_role("link", name="Upload", exact=True).click()
    choose_files(page, {"B1.jpg": knotty_board().jpeg()})
    inspect_upload("0.4", "0.6")
    page.get_by_role("link", name="B1").click()
    correct_by_mouse_and_keyboard(page)

    page.get_by_role("link", name="Quality").click()
    page.get_by_role("link", name="Make a batch of reviewed boards").click()
    page.get_by_label("Name").fill("Corrected")
    page.get_by_role("button", name="Make the batch").click()
    page.get_by_role("link", name="Fine-tune on it").click()
    page.get_by_label("Minutes").fill("0,5")
    page.get_by_label("Name of the new version").fill("ours")
    page.get_by_role("button", name="Start fine-tuning").click()
    expect(page.get_by_role("link", name="Compare and promote")).to_be_visible(timeout=280_000)
    expect(page.locator("[data-chart=losses] .trace").first).to_be_attached()

    page.get_by_role("link", name="Compare and promote").click()
    expect(page.locator("#comparison tbody")).to_contain_text(re.compile(r"spruce.*[+-]0\.\d{3} to [+-]0\.\d{3}"))
    for confirmation in page.get_by_label("Promote it all the same").all():  # one board may well teach it nothing
        confirmation.check()
    page.get_by_role("button", name="Use it site-wide").click()
    site.add_camera()
    assert site.finished(site.push(knotty_board().jpeg(), board="promoted"))["model"].startswith("ours")
    page.get_by_role("button", name="Roll back to default").click()
    assert site.finished(site.push(knotty_board().jpeg(), board="rolled back"))["model"].startswith("default")
