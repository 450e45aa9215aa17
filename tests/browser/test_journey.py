import pytest
from playwright.sync_api import expect

from tests.browser.conftest import PASSWORD, log_in
from tests.site import Site, wait_for
from tests.support import encoded, knotty_board

DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.querySelector(".dropzone").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def test_from_log_in_through_upload_to_the_graded_board(administrator, inspect_upload):
    page = administrator
    page.get_by_role("button", name="Log out").click()
    log_in(page, "first", PASSWORD)
    page.get_by_role("link", name="Upload scans").click()
    page.wait_for_load_state()
    files = [(f"B17_{at}.jpg", list(data)) for at, data in enumerate(knotty_board().frames())]
    page.evaluate(DROP, [*files, ("holiday.jpg", [1, 2, 3])])

    expect(page.locator("#rejected")).to_contain_text("holiday.jpg")
    expect(page.locator("#confirm")).to_have_text("Inspect 3 boards")
    page.get_by_label("Supplier").fill("North")
    page.get_by_label("Grouping").select_option("numbered")
    expect(page.locator("#confirm")).to_have_text("Inspect 1 board")
    inspect_upload("0.4", "0.6")

    page.get_by_role("link", name="B17").click()
    expect(page.locator("#verdict")).to_contain_text("Grade 2 at best")
    expect(page.locator("main")).to_contain_text("North")
    expect(page.locator("[data-side=top][data-ready] .overlay polygon")).to_have_count(2)
    page.locator(".reasons button", has_text="Dead knot").click()
    knot = page.locator(".overlay polygon.chosen")
    box = knot.bounding_box()
    assert box["width"] / box["height"] == pytest.approx(24 / 28, rel=0.2)
    page.get_by_label("Zoom in").click()
    wait_for(lambda: knot.bounding_box()["width"] > 1.3 * box["width"], 20)

    page.get_by_role("link", name="Dashboards").click()
    page.locator("[data-chart=grades-chart] .point").click(force=True)
    expect(page.locator("#count")).to_have_text("1")


def test_a_folder_of_2000_files_all_arrives(administrator, tmp_path):
    (tmp_path / "shift").mkdir()
    tiny = encoded(knotty_board().pixels[:16, :16])
    for number in range(2000):
        (tmp_path / "shift" / f"B{number // 20}_top_{number % 20}.png").write_bytes(tiny)
    administrator.get_by_role("link", name="Upload scans").click()
    administrator.get_by_label("Choose a folder").set_input_files(tmp_path / "shift")
    expect(administrator.locator("#grouping h2")).to_have_text("2,000 images make 100 boards")


def test_the_demo_fills_its_dashboard_and_fits_a_phone(page, tmp_path):
    with Site(tmp_path, "--demo") as site:
        page.set_viewport_size({"width": 390, "height": 800})
        page.goto(site.url)
        log_in(page, "demo", site.printed(r"with the password (\S+)"))
        expect(page.locator("main")).to_contain_text("generated")
        expect(page.locator("[data-chart=rates-chart] .trace").first.locator(".point")).to_have_count(14)
        for path in ("/", "/boards/", "/uploads/", "/boards/1/"):
            page.goto(site.url + path)
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path
        expect(page.locator("#verdict")).to_contain_text("Generated board")
        page.goto("about:blank")
