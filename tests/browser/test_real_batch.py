import time

import pytest
from playwright.sync_api import expect

from tests.support import REAL_DATA

FRAMES = REAL_DATA / "vsb-frames" / "test.zip"


@pytest.mark.realdata
def test_real_frames_uploaded_in_a_browser_get_the_commands_figures(site, administrator, knotline):
    page, started = administrator, time.monotonic()
    page.goto(f"{site.url}/batches/")
    page.get_by_label("Choose files").set_input_files(FRAMES)
    page.get_by_label("mm per pixel, left to right").fill("0.2745")
    page.get_by_label("mm per pixel, top to bottom").fill("0.6857")
    page.get_by_label("Top to bottom (y)").check()
    page.get_by_role("button", name="Save and measure").click()
    expect(page.locator("main table").first).to_contain_text(" 0.", timeout=240_000)
    page.get_by_role("link", name="default").click()
    print(f"From choosing the file to the figures: {time.monotonic() - started:.0f} s")

    (printed,) = knotline("evaluate", FRAMES, "--mm-per-px", "0.2745,0.6857", "--length-axis", "y", "--json").lines
    expect(page.locator("#map50")).to_have_text(f"{printed['map50']:.3f}")
    shown = page.locator("#scores tbody tr:not(.total) td:nth-child(5) a").all_inner_texts()
    assert sorted(shown) == sorted(f"{figures['ap50']:.3f}" for figures in printed["classes"].values())
