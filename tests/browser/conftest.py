import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.visitor import PASSWORD

expect.set_options(timeout=60_000)


def log_in(page, name, password):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Log in").click()


@pytest.fixture
def page():
    """A page that fails its test on any script error, or on a request that leaves this machine."""
    with sync_playwright() as playwright:
        found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
        path = next(filter(None, found), playwright.chromium.executable_path)
        if not (Path(path).exists() or os.environ.get("CI")):
            pytest.skip("Chromium is not installed")
        page = playwright.chromium.launch(executable_path=path).new_page(viewport={"width": 1440, "height": 900})
        faults = []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on(
            "request",
            lambda sent: sent.url.startswith(("http://127.0.0.1:", "blob:", "data:")) or faults.append(sent.url),
        )
        yield page
        assert faults == []


@pytest.fixture
def administrator(site, page):
    """The page of a new site's first user, who followed the link that it printed."""
    page.goto(site.printed(r"one-time link: (\S+)"))
    page.get_by_label("Username").fill("first")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create and log in").click()
    return page


@pytest.fixture
def inspect_upload(administrator):
    """Fills in the review page and waits for the boards."""

    def submit(mm_per_px_x, mm_per_px_y):
        page = administrator
        page.get_by_label("Lot", exact=True).fill("Lot 1")
        page.get_by_label("Millimetres per pixel").check()
        page.get_by_label("mm per pixel, left to right").fill(mm_per_px_x)
        page.get_by_label("mm per pixel, top to bottom").fill(mm_per_px_y)
        page.get_by_label("Top to bottom (y)").check()
        page.locator("#confirm").click()
        expect(page.get_by_role("status")).to_contain_text("Finished")

    return submit
