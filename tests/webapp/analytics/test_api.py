import re

import pytest
from django.test import Client

from tests.webapp.analytics.mill import SOUTH
from webapp.analytics.figures import TABLES
from webapp.analytics.models import ReadToken
from webapp.boards.models import Board
from webapp.mill.models import Mill


@pytest.fixture
def reader(as_role):
    page = as_role("administrator").post("/admin/analytics/readtoken/add/", {"name": "ERP"}, follow=True)
    return Client(headers={"Authorization": f"Bearer {re.search('<code>(.+)</code>', page.text)[1]}"})


def test_every_table_can_be_read_and_is_metric_whatever_the_pages_show(reader, busy_mill):
    Mill.objects.update(units="imperial")
    for name in TABLES:
        table = reader.get(f"/api/v1/statistics/{name}", {"period": ""}).json()
        assert all(column["key"] in row for row in table["rows"] for column in table["columns"])
    (row,) = reader.get("/api/v1/statistics/summary", {"period": "", "supplier": SOUTH}).json()["rows"]
    boards = Board.objects.filter(lot__supplier=SOUTH, rule_set__isnull=False).count()
    assert (row["boards"], row["length"]) == (boards, pytest.approx(2.4 * boards))


def test_a_bad_filter_or_table_is_refused_by_name(reader):
    answer = reader.get("/api/v1/statistics/summary", {"from": "yesterday"})
    assert (answer.status_code, answer.json()["detail"]) == (422, "from: Enter a valid date.")
    assert reader.get("/api/v1/statistics/nothing").status_code == 422


def test_a_read_only_token_reads_statistics_and_nothing_else(reader, camera):
    assert reader.get("/api/v1/statistics/summary").status_code == 200
    assert reader.post("/api/v1/scans", b"", "image/jpeg").status_code == 401
    assert reader.get("/boards/").status_code == 302
    assert camera.http.get("/api/v1/statistics/summary").status_code == 401
    ReadToken.objects.all().delete()
    assert reader.get("/api/v1/statistics/summary").status_code == 401
