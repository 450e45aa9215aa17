from playwright.sync_api import expect

from tests.support import knotty_board


def test_a_papers_model_is_chosen_in_the_admin_and_its_heat_map_stands_beside_the_defaults(site, administrator):
    page = administrator
    page.get_by_role("link", name="Admin").click()
    page.get_by_role("row").filter(has_text="deformable").get_by_role("link", name="Compare").click()
    page.get_by_label("Promote it all the same").check()
    page.get_by_role("button", name="Use it site-wide").click()
    expect(page.locator("#in-use")).to_contain_text("deformable")
    site.add_camera()
    assert site.finished(site.push(knotty_board().jpeg()))["model"].startswith("deformable")

    page.goto(f"{site.url}/boards/1/")
    page.get_by_role("button", name="Heat map").first.click()
    expect(page.locator(".heat-maps svg")).to_have_count(1)
    page.get_by_label("Compare with").select_option(page.locator("option", has_text="default").get_attribute("value"))
    expect(page.locator(".heat-maps svg")).to_have_count(2)
    expect(page.locator(".heat-maps figcaption")).to_contain_text(["deformable", "default"])
    left, right = (figure.bounding_box() for figure in page.locator(".heat-maps svg").all())
    assert left["y"] == right["y"] and left["x"] < right["x"]
