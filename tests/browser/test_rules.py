from playwright.sync_api import expect

from tests.support import knotty_board


def test_copy_a_preset_tighten_a_limit_preview_apply_and_find_a_board_that_changed(site, administrator):
    page = administrator
    site.add_camera()
    assert site.finished(site.push_frames(knotty_board().frames(), board="B17"))["grade"] == "2"

    page.get_by_role("link", name="Grading").click()
    page.get_by_role("row").filter(has_text="the whole mill").get_by_role("link", name="Copy").click()
    page.get_by_label("Name", exact=True).fill("Our pine")
    limit = page.get_by_label("Dead knot, size, grade 2")
    limit.fill("smaller")
    page.get_by_role("button", name="Preview on past boards").click()
    expect(limit).to_be_focused()
    expect(page.locator(".invalid-feedback")).to_contain_text("Write mm, a share or both")
    limit.fill("10% + 10 mm")
    page.get_by_role("button", name="Preview on past boards").click()

    expect(page.locator("main")).to_contain_text("1 graded board")
    page.get_by_role("button", name="Run the preview").click()
    expect(page.locator("#moved")).to_contain_text("0 up, 1 down")
    page.get_by_role("button", name="Save the rule set").click()
    page.get_by_role("button", name="Move these to this version").click()
    page.get_by_role("button", name="Apply to 1 past board").click()
    expect(page.locator("#applied")).to_be_visible()

    page.locator(".matrix").get_by_role("link").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("1 board that changed")
    expect(page.get_by_role("row").filter(has_text="B17")).to_contain_text("limit 25")
    page.get_by_role("link", name="B17").click()
    expect(page.locator("#verdict")).to_contain_text("Grade 3")
    expect(page.locator("#changes")).to_contain_text("Grade 2 → 3. Dead knot")
    expect(page.locator("#why")).to_contain_text("Our pine, version 1")

    page.goto(f"{site.url}/prices/new/")
    page.get_by_label("Name", exact=True).fill("Spring")
    page.get_by_role("button", name="Add a size").click()
    page.keyboard.type("38")
    page.get_by_role("button", name="Add a grade").click()
    page.keyboard.type("Chips")
    page.get_by_label("Price", exact=True).last.fill("45,5")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_role("row").filter(has_text="38")).to_contain_text("45.50")
    expect(page.locator("main")).to_contain_text("No rule set in use has the grade “Chips”")
