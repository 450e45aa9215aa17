"""Uses each of the site's features and follows its links: for a test of dead ends, and for a benchmark."""

import html
import re
from collections import Counter, deque
from contextlib import nullcontext
from urllib.parse import parse_qs, urljoin, urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import resolve

from detection.synthetic import SCALE
from tests.support import labelled_boards, zipped
from webapp.boards.models import Board, Defect
from webapp.evaluation.models import Batch
from webapp.grades.models import RuleSetVersion, WhatIf
from webapp.grades.presets import default_rule_set
from webapp.intake.cameras import add_camera
from webapp.registry.models import ModelVersion
from webapp.tasks import queue
from webapp.tasks.models import Task
from workers.inspection import work
from workers.tasks import run_task

_SCALE_FIELDS = {"mm_per_px_x": SCALE.x, "mm_per_px_y": SCALE.y, "length_axis": SCALE.length_axis}
_LINK = re.compile(r'\s(?:href|src|hx-get)="([^"#]+)')


def run_waiting_tasks():
    """Here and now. Returns them as they ended."""
    ended = []
    while task := queue.claim(Task.Lane.values):
        run_task(task)
        ended.append(Task.objects.get(pk=task.pk))
    return ended


def _finish():
    assert [task.problem for task in run_waiting_tasks() if task.state != Task.State.DONE] == []
    while work():
        pass


def _send(client, url, data=None, **options):
    answer = client.post(url, data, **options)
    assert answer.status_code in (200, 202, 204, 302) and b"is-invalid" not in answer.content, (url, answer.content)
    return answer


def _drop(client, start_url, files):
    started = _send(client, start_url).json()
    _send(client, started["files_url"], {"files": SimpleUploadedFile("scans.zip", zipped(files))})
    return started["page_url"]


def tour(administrator, boards, step=lambda name: nullcontext()):
    """Each job takes that many generated boards, inside a `step`."""
    files = labelled_boards(*range(boards))
    images = {name: data for name, data in files.items() if name.endswith(".jpg")}
    rule_set, other_model = default_rule_set(), ModelVersion.objects.get(name="deformable")
    camera = Client(headers={"Host": "localhost", "Authorization": f"Bearer {add_camera('tour', SCALE)[1]}"})
    _finish()

    with step("push scans"):
        for number, image in enumerate(images.values()):
            _send(camera, f"/api/v1/scans?board=T{number}&side=top&lot=Pushed", image, content_type="image/jpeg")
    with step("inspect them"):
        _finish()
    with step("upload and inspect a zip"):
        details = {"mode": "names", "lot": "Uploaded", "scale_source": "pixels"}
        _send(administrator, _drop(administrator, "/uploads/new/", images), details | _SCALE_FIELDS)
        _finish()
    with step("review them"):
        for board in Board.objects.filter(lot__name="Uploaded"):
            editor = administrator.get(f"/boards/{board.pk}/?review").text
            seen = {"version": int(re.search(r'"version": (\d+)', editor)[1]), "sides": {"top": []}}
            _send(administrator, f"/boards/{board.pk}/correct/", seen, content_type="application/json")
    with step("make a batch of them"):
        details = {"name": "Reviewed", "purpose": "training", "rule_set": rule_set.pk}
        _send(administrator, "/batches/from-boards/?lot=Uploaded", details)
        _finish()
    with step("upload and measure a labelled batch"):
        page = _drop(administrator, "/batches/new/", files)
        _send(administrator, f"{page}read/")
        _finish()
        _send(administrator, page, details | {"name": "Labelled", "purpose": "reference"} | _SCALE_FIELDS)
        _finish()
    with step("export it"):
        assert administrator.get(f"{Batch.objects.latest('pk').get_absolute_url()}export/?export=coco").getvalue()
    with step("inspect a lot again"):
        _send(administrator, f"/admin/models/{other_model.pk}/inspect-again/", {"lot": "Pushed"})
        _finish()
    _send(administrator, f"/admin/models/{other_model.pk}/shadow/", {"percent": 1})
    with step("preview other rules on a lot"):
        gost = RuleSetVersion.objects.get(name="gost-8486")
        _send(administrator, "/what-if/", {"rule_set": gost.pk, "lot": "Pushed"})
        _finish()
    with step("apply them"):
        _send(administrator, f"/what-if/{WhatIf.objects.latest('pk').pk}/apply/")
        _finish()
    assert Defect.objects.filter(side__board__lot__name="Pushed", side__board__rule_set=gost).exists()


def crawl(client, of_each_kind=1):
    """Every kind of page that links lead to: its path, the page that led there, and the answer."""
    waiting, found, taken = deque([("/", "")]), {"/"}, Counter()
    while waiting:
        path, source = waiting.popleft()
        answer = client.get(path)
        yield path, source, answer
        is_page = answer.get("Content-Type", "").startswith("text/html") and not answer.streaming
        for link in [answer.url] if answer.status_code == 302 else _LINK.findall(answer.text) if is_page else []:
            url = urlsplit(urljoin(path, html.unescape(link)))
            if url.scheme or url.path.startswith("/static/") or url.geturl() in found:
                continue
            match = resolve(url.path)
            words = (value for value in match.kwargs.values() if isinstance(value, str) and not value.isdecimal())
            kind = match.route, *words, *sorted(parse_qs(url.query))
            found.add(url.geturl())
            taken[kind] += 1
            if taken[kind] <= of_each_kind:
                waiting.append((url.geturl(), path))
