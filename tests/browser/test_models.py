from playwright.sync_api import expect

from tests.support import knotty_board


def test_a_papers_model_is_chosen_in_the_admin_and_its_heat_map_stands_beside_the_defaults(site, administrator):
    page = administrator
    page.goto(f"{site.url}/admin/registry/modelversion/")
    page.get_by_role("row").filter(has_text="deformable").get_by_role("checkbox").check()
    page.locator("select[name=action]").select_option("use")
    page.get_by_role("button", name="Go").click()
    expect(page.locator(".messagelist")).to_contain_text("now inspected with deformable")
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
