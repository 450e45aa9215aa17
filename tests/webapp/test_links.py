from tests.tour import crawl, tour


def dead_ends(client, fewest_pages):
    answers = [(path, source, answer.status_code) for path, source, answer in crawl(client)]
    assert len(answers) > fewest_pages
    return [answer for answer in answers if answer[2] not in (200, 204, 302)]


def test_no_link_on_a_new_site_is_a_dead_end(as_role):
    assert dead_ends(as_role("administrator"), 30) == []


def test_no_link_that_a_role_is_shown_is_a_dead_end_for_it(as_role):
    tour(as_role("administrator"), boards=2)
    assert [dead_ends(as_role(role), 50) for role in ("manager", "qa", "administrator")] == [[]] * 3
