"""Schemathesis sends each operation of the OpenAPI schema what fits it and what does not."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from django.db import connection
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.support import knotty_board
from webapp.analytics.models import ReadToken
from webapp.api.v1 import SCANS_PATH, api
from workers.inspection import work

OPERATIONS = [
    (method.upper(), path) for path, methods in api.get_openapi_schema()["paths"].items() for method in methods
]


@pytest.fixture
def schema(monkeypatch):
    # Or else each request would close the connection that holds the test's data.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    return schemathesis.openapi.from_wsgi("/api/v1/openapi.json", get_wsgi_application())


@pytest.mark.parametrize(("method", "path"), OPERATIONS)
def test_no_request_gets_a_server_error(schema, camera, method, path):
    image = knotty_board().frames()[0]
    pk = int(camera.push(image, lot="L1").json()["board_url"].rpartition("/")[2])
    camera.http.post("/api/v1/lots", {"name": "L1"}, "application/json")
    work()
    reader = f"Bearer {ReadToken(name='reader').issue()}"
    headers = {"Authorization": reader if "/statistics/" in path else camera.http.defaults["HTTP_AUTHORIZATION"]}
    statuses = set()

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(st.one_of(*(schema[path][method].as_strategy(mode) for mode in GenerationMode)), st.booleans())
    def send(case, with_real_things):
        """Random bytes are never an image, and a random number is seldom a board."""
        if with_real_things and path == SCANS_PATH:
            case.body, case.media_type = image, "application/octet-stream"
        if with_real_things and "{pk}" in path:
            case.path_parameters = {"pk": pk}
        answer = case.call(headers=headers)
        assert answer.status_code < 500, answer.text
        statuses.add(answer.status_code)

    send()
    assert statuses & {200, 202}
