"""Every URL against every kind of caller. A new URL fails here until it has a row."""

import re

import pytest
from django.test import Client
from django.urls import get_resolver

from detection.synthetic import SCALE
from webapp.analytics.models import ReadToken
from webapp.intake.cameras import add_camera

ADMINISTRATOR = {"administrator"}
QA = {"qa", *ADMINISTRATOR}
MANAGER = {"manager", *QA}
ANYONE = {"anonymous", "camera", "read-only token", *MANAGER}

WHO_MAY = [  # by the URL's name
    (ANYONE, "login setup healthz api:openapi-json api:api-root"),
    ({"camera"}, "api:push_scan api:board api:repairs api:start_next_lot api:read_current_lot"),
    ({"read-only token"}, "api:read_statistics"),
    (MANAGER, "overview now defects costs sources changes trust alerts table-file lot-report lines"),
    (MANAGER, "boards board side-picture heat-maps heat-map-picture task task-cancel password logout"),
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
    (ADMINISTRATOR, "camera-usual-look first-steps status django-admin"),
    ({"read-only token", *ADMINISTRATOR}, "metrics"),
    (set(), "unchangeable"),
]
ALLOWED = {name: callers for callers, names in WHO_MAY for name in names.split()}
UNCHANGEABLE = r"(audit_entry|registry_\w+|notices_delivery|axes_\w+)_(add|change|delete)|mill_mill_(add|delete)"
SIGNPOSTS = ("/admin/login/", "/admin/logout/", "/admin/autocomplete/")  # they only send a caller elsewhere, or away
PARTS = {"format": "csv", "side": "top", "app_label": "boards", "table": "summary"}


def every_url(patterns, start="/", namespace=None):
    """Names and paths. The ids are of nothing, so that no request changes anything."""
    for pattern in patterns:
        route = start + re.sub(r"\(\?P(<\w+>)[^)]*\)|[$^]", r"\1", str(pattern.pattern))
        if hasattr(pattern, "url_patterns"):
            yield from every_url(pattern.url_patterns, route, pattern.namespace or namespace)
        else:
            name = {"admin": "django-admin", None: pattern.name}.get(namespace, f"api:{pattern.name}")
            name = "unchangeable" if re.fullmatch(UNCHANGEABLE, pattern.name or "") else name
            yield name, re.sub(r"<(?:\w+:)?(\w+)>", lambda part: PARTS.get(part[1], "987654"), route)


URLS = [(name, path) for name, path in every_url(get_resolver().url_patterns) if path not in SIGNPOSTS]


def test_the_table_lists_every_url_and_no_other():
    assert {name for name, _ in URLS} == set(ALLOWED)


@pytest.mark.parametrize("caller", sorted(ANYONE))
def test_each_url_admits_just_its_callers(caller, as_role):
    tokens = {"camera": add_camera("camera", SCALE)[1], "read-only token": ReadToken(name="reader").issue()}
    client = Client(headers={"Authorization": f"Bearer {tokens[caller]}"} if caller in tokens else {})
    client, wrong = as_role(caller) if caller in MANAGER else client, []
    for name, path in sorted(URLS, key=lambda url: url[0] == "logout"):
        methods = [client.post] if name == "unchangeable" else [client.get, client.post]
        answers = [answer for method in methods if (answer := method(path)).status_code != 405]
        admitted = {
            answer.status_code not in (401, 403) and "/login/?next=" not in answer.get("Location", "")
            for answer in answers
        }
        if admitted != {caller in ALLOWED[name]}:
            wrong.append((name, path, [answer.status_code for answer in answers]))
    assert not wrong, "\n".join(map(str, wrong))
