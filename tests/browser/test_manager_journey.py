"""A manager finds the worst supplier, why its boards are downgraded and what that costs, and prints the evidence."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.conftest import PASSWORD, log_in
from tests.support import board_with

SET_UP = f"""
User.objects.create_user("manager", password={PASSWORD!r}, role="manager")
rows = [{{"grade": str(grade), "price": 500 - 100 * grade}} for grade in range(5)]
prices = PriceListVersion.objects.create(name="Prices", version=1, definition={{"prices": rows}})
Mill(pk=1, currency="EUR", price_list=prices).save()
for supplier in ("East", "North", "South"):
    Lot.objects.create(name=supplier + " 1", supplier=supplier, width_mm=150, thickness_mm=50)
"""
SOUND, DEAD = ("live_knot", 300, 60, 14, 12, 90), ("dead_knot", 400, 70, 62, 56, 90)
DELIVERIES = {"East 1": [DEAD], "North 1": [SOUND] * 4, "South 1": [DEAD] * 5 + [SOUND]}
DASHBOARDS = ("Overview", "This shift", "Defects", "Costs", "Sources", "Changes", "Trust")


def panel(page, title):
    return page.locator("section", has=page.get_by_role("heading", name=title, exact=True))


def assert_fit_for_everyone(page):
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url
    faults = Axe().run(page).response["violations"]
    assert [fault["id"] for fault in faults if fault["impact"] in ("serious", "critical")] == [], page.url


def test_from_the_worst_supplier_to_a_printed_claim(site, page):
    site.command("shell", "-c", SET_UP)
    site.add_camera()
    sent = [
        site.push(board_with(knot).jpeg(), lot=lot, board=f"{lot}-{at}")
        for lot, knots in DELIVERIES.items()
        for at, knot in enumerate(knots)
    ]
    assert [site.finished(url)["grade"] for url in sent] == ["3", *"0000", *"33333", "0"]
    page.goto(site.url)
    log_in(page, "manager", PASSWORD)
    tabs = page.get_by_role("navigation", name="Section")

    tabs.get_by_role("link", name="Sources").click()
    expect(panel(page, "Suppliers").locator("tbody tr")).to_have_text(
        [re.compile(r"South\D*83%"), re.compile(r"East\D*100%"), re.compile(r"North\D*0%")]
    )
    page.get_by_role("link", name="Costs of South").click()
    expect(page.get_by_role("link", name="Commonest reason")).to_contain_text("dead knot")
    # Five boards of 0.006 m³ each fell from 500 to 200 EUR a cubic metre.
    lost = page.get_by_role("link", name="Lost to defects").locator("b").inner_text()
    assert re.fullmatch(r"(8\.9|9\.0)\d EUR", lost)
    expect(panel(page, "Value lost to each defect").locator("tbody tr")).to_have_text([re.compile("Dead knot")])
    panel(page, "Why boards are downgraded").get_by_role("link", name="dead knot").click()
    expect(page.locator("#count")).to_have_text("5")
    expect(page.locator("tbody tr")).to_have_text([re.compile("South 1")] * 5)

    page.go_back()
    tabs.get_by_role("link", name="Sources").click()
    expect(panel(page, "Lots").locator("tbody tr")).to_have_count(1)
    page.wait_for_load_state()
    page.get_by_label("Supplier", exact=True).select_option("All suppliers")
    expect(panel(page, "Lots").locator("tbody tr")).to_have_count(3)
    with page.expect_response(re.compile(r"top\.jpg")) as picture:
        page.get_by_role("link", name="Report of South 1").click()
    assert picture.value.headers["content-type"] == "image/jpeg"
    expect(page.locator("main")).to_contain_text(lost)
    expect(page.locator(".evidence figure")).to_have_text([re.compile(r"Dead knot, [\d.]+ mm, limit")] * 5)
    expect(page.locator(".evidence polygon").first).to_have_css("fill", "none")
    assert_fit_for_everyone(page)
    page.evaluate("() => { window.print = () => (document.title = 'printed') }")
    page.get_by_role("button", name="Print").click()
    expect(page).to_have_title("printed")
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation", name="Main")).to_be_hidden()
    assert b"/Subtype /Image" in page.pdf()

    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto(site.url)
    for name in DASHBOARDS:
        tabs.get_by_role("link", name=name).click()
        expect(tabs.locator("[aria-current]")).to_have_text(name)
        assert_fit_for_everyone(page)

    page.goto(f"{site.url}/now/")
    page.get_by_role("link", name="Wall mode").click()
    expect(tabs).to_be_hidden()
    site.push(board_with(SOUND).jpeg(), board="One more")
    expect(page.locator(".figure-card b").first).to_have_text("12")
    page.goto("about:blank")
