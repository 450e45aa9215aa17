"""Every URL against every kind of caller. A new URL fails here until it has a row."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from webapp.analytics.models import ReadToken

ADMINISTRATOR = {"administrator"}
QA = {"qa", *ADMINISTRATOR}
MANAGER = {"manager", *QA}
ANYONE = {"anonymous", "camera", "read-only token", *MANAGER}

WHO_MAY = [  # by the URL's name
    (ANYONE, "login setup healthz admin-login api:openapi-json"),
    ({"camera"}, "api:push_scan api:board api:repairs api:start_next_lot api:read_current_lot"),
    ({"read-only token"}, "api:read_statistics"),
    (MANAGER, "overview now defects costs sources changes trust alerts table-file lot-report lines"),
    (MANAGER, "boards board side-picture heat-maps heat-map-picture task task-cancel password logout api:api-root"),
    (MANAGER, "rules rules-version rules-export prices prices-version prices-export"),
    (MANAGER, "what-if what-if-count what-if-run what-if-boards repairs repairs-export board-repairs"),
    (QA, "rules-import rules-edit rules-copy rules-draft rules-use rules-stop rules-take-over"),
    (QA, "prices-import prices-new prices-edit prices-copy prices-draft prices-use prices-stop prices-take-over"),
    (QA, "currency what-if-save what-if-apply repair-settings next-lot end-lot"),
    (QA, "uploads upload upload-start upload-files upload-sample upload-delete board-retry"),
    (QA, "review review-next correct override"),
    (QA, "batches batch batch-start batch-files batch-read batch-from-boards batch-delete batch-export"),
    (QA, "labelled-picture quality evaluation thresholds gallery evaluated-image graded-boards"),
    (ADMINISTRATOR, "models model model-file model-upload model-run fine-tune promote roll-back follow-site"),
    (ADMINISTRATOR, "trial trial-start inspect-again reinspection"),
    (ADMINISTRATOR, "cameras camera camera-add camera-edit camera-token camera-set-up camera-try-pattern"),
    (ADMINISTRATOR, "camera-usual-look status metrics django-admin"),
]
ALLOWED = {name: callers for callers, names in WHO_MAY for name in names.split()}
PARTS = {"format": "csv", "side": "top", "app_label": "boards", "table": "summary"}


def every_url(patterns, start="/", namespace=None):
    """Names and paths. The ids are of nothing, so that no request changes anything."""
    for pattern in patterns:
        route = start + re.sub(r"\(\?P(<\w+>)[^)]*\)|[$^]", r"\1", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from every_url(pattern.url_patterns, route, pattern.namespace or namespace)
        else:
            name = {"admin": "django-admin", None: pattern.name}.get(namespace, f"api:{pattern.name}")
            yield name, re.sub(r"<(?:\w+:)?(\w+)>", lambda part: PARTS.get(part[1], "987654"), route)


URLS = [(name, path) for name, path in every_url(get_resolver().url_patterns) if (name, path) != ("django-admin", "/admin/login/")]


def test_the_table_lists_every_url_and_no_other():
    assert {name for name, _ in URLS} == set(ALLOWED)


@pytest.mark.parametrize("caller", sorted(ANYONE))
def test_each_url_admits_just_its_callers(caller, as_role, camera):
    def client():
        if caller in MANAGER:
            return as_role(caller)  # anew, since one URL logs out
        return camera.http if caller == "camera" else Client(headers=headers)

    headers = {"Authorization": f"Bearer {ReadToken().issue()}"} if caller == "read-only token" else {}
    wrong = []
    for name, path in URLS:
        answers = [answer for answer in (client().get(path), client().post(path)) if answer.status_code != 405]
        admitted = {
            answer.status_code not in (401, 403) and "/login/?next=" not in answer.get("Location", "")
            for answer in answers
        }
        if admitted != {caller in ALLOWED[name]}:
            wrong.append((name, path, [answer.status_code for answer in answers]))
    assert wrong == []
