"""An administrator takes an empty site into service: users, a camera, another model and back, and a backup."""

import re

import pytest
from playwright.sync_api import expect

from tests.services import wait_for
from tests.site import Site
from tests.support import knotty_board

PASSWORD = "resin and pith 12"


def open_tab(page, name):
    page.get_by_role("link", name="Admin", exact=True).click()
    page.get_by_label("Section").get_by_role("link", name=name).click()


def add_user(page, name, role):
    open_tab(page, "Users and settings")
    page.get_by_role("link", name="Users", exact=True).click()
    page.get_by_role("link", name="Add user").click()
    page.get_by_label("Username").fill(name)
    page.get_by_label("Role").select_option(role)
    page.get_by_label("Password:", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("added successfully")


def connect_camera(site, page):
    open_tab(page, "Cameras")
    page.get_by_role("link", name="Add a camera").click()
    page.get_by_label("Name", exact=True).fill("Above the belt")
    page.get_by_label("Top", exact=True).check()
    page.get_by_label("Keep full-size scans").select_option(label="For 30 days")
    page.get_by_label("Top to bottom (y)").check()
    page.get_by_role("button", name="Add the camera").click()
    site.token = page.locator("#token").inner_text()
    expect(page.locator("#curl")).to_contain_text(f"Bearer {site.token}")

    page.get_by_role("link", name="Set up and calibrate").click()
    page.get_by_label("Pattern").fill("{lot}-{board}-{frame}")
    page.get_by_label("Try it on this name").fill("L7-B17-004.bmp")
    expect(page.locator("#reading")).to_contain_text(re.compile(r"Board\s*B17\s*Side\s*top\s*Frame\s*4\s*Lot\s*L7"))
    page.get_by_role("button", name="Save the pattern").click()
    expect(page.locator("#sighting")).to_contain_text("Waiting for its first scan")


def calibrate(site, page):
    board_url = site.push_frames(knotty_board().frames(), board="B17")
    expect(page.get_by_role("img", name="with the board’s outline")).to_be_visible()
    assert site.finished(board_url)["grade"] is None
    page.get_by_label("True width, mm").fill("150")
    page.get_by_label("True length, mm").fill("800")
    page.get_by_role("button", name="Calibrate").click()
    length_mm, width_mm = map(float, re.findall(r"[\d.]+", page.locator("#measured").inner_text()))
    assert (length_mm, width_mm) == pytest.approx((800, 150), abs=1)

    wait_for(lambda: site.get(board_url)["status"] == "done")
    page.get_by_role("link", name="B17").click()
    expect(page.locator("#verdict")).to_contain_text("Grade 2")


def model_of_next_board(site, name):
    return site.finished(site.push(knotty_board().jpeg(), board=name))["model"]


def swap_model(site, page):
    open_tab(page, "Models")
    page.get_by_role("row").filter(has_text="deformable").get_by_role("link", name="Compare").click()
    page.get_by_label("Promote it all the same").check()
    page.get_by_role("button", name="Use it site-wide").click()
    expect(page.locator("#in-use").get_by_role("link")).to_contain_text("deformable")
    assert model_of_next_board(site, "B18").startswith("deformable")


def compare_heat_maps(site, page):
    page.goto(f"{site.url}/boards/2/")
    page.get_by_role("button", name="Heat map").first.click()
    expect(page.locator(".heat-maps svg")).to_have_count(1)
    page.get_by_label("Compare with").select_option(page.locator("option", has_text="default").get_attribute("value"))
    expect(page.locator(".heat-maps svg")).to_have_count(2)
    expect(page.locator(".heat-maps figcaption")).to_contain_text(["deformable", "default"])
    left, right = (figure.bounding_box() for figure in page.locator(".heat-maps svg").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]


def roll_back(site, page):
    open_tab(page, "Models")
    page.get_by_role("button", name="Roll back to default").click()
    expect(page.locator("#in-use").get_by_role("link")).to_contain_text("default")
    assert model_of_next_board(site, "B19").startswith("default")


def test_an_administrator_takes_an_empty_site_into_service(site, administrator, tmp_path):
    page = administrator
    add_user(page, "grader", "qa")
    add_user(page, "boss", "manager")
    connect_camera(site, page)
    calibrate(site, page)
    swap_model(site, page)
    compare_heat_maps(site, page)
    roll_back(site, page)

    site.command("backup", tmp_path / "backup")
    open_tab(page, "First steps")
    for step in ("board", "camera", "users", "backup"):
        expect(page.locator(f"#step-{step}")).to_contain_text("Done")
    open_tab(page, "Status")
    expect(page.locator("#status")).to_contain_text("Above the belt")
    expect(page.locator("#status")).to_contain_text(str(tmp_path / "backup"))
    open_tab(page, "Users and settings")
    page.get_by_role("link", name="Audit log").click()
    expect(page.locator(".field-text")).to_contain_text(["default", "deformable", "Added camera", "boss", "grader"])
    page.get_by_role("button", name="Log out").click()
    site.kill()

    with Site(tmp_path / "restored", backup=tmp_path / "backup") as restored:
        restored.token = site.token
        page.goto(restored.url)
        page.get_by_label("Username").fill("grader")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        expect(page.get_by_label("Main").get_by_role("link").last).to_have_text("Quality")
        assert model_of_next_board(restored, "B20").startswith("default")
        page.get_by_label("Main").get_by_role("link", name="Boards", exact=True).click()
        expect(page.get_by_role("link", name=re.compile(r"^B\d+$"))).to_have_text(["B20", "B19", "B18", "B17"])
        page.goto("about:blank")
