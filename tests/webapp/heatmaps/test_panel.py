from dataclasses import replace

import pytest
from django.utils import timezone
from pytest_django.asserts import assertContains, assertNotContains

from detection.imaging.decode import read_header
from detection.model_file import find_model, read_model, write_model
from tests.support import knotty_board
from webapp.boards.models import Board, Defect
from webapp.heatmaps import requests
from webapp.heatmaps.models import HeatMap
from webapp.intake import jobs
from webapp.registry.versions import add_version
from workers.inspection import work


@pytest.fixture
def url(camera):
    camera.push(knotty_board().jpeg())
    work()
    return f"/defects/{Defect.objects.get(defect_class='dead_knot').pk}/heat-maps/"


def test_a_heat_map_is_drawn_by_a_worker_once_and_only_when_asked_for(as_role, url):
    manager = as_role("manager")
    manager.get(url)
    assert not HeatMap.objects.exists()
    assertContains(manager.post(url), "Waiting for a worker")
    work(60)
    assertNotContains(manager.post(url), "Waiting for a worker")
    picture = read_header(manager.get(f"/heat-maps/{HeatMap.objects.get().pk}.jpg").content)
    assert picture.width_px / picture.height_px == pytest.approx(170 / 150, rel=0.02)


def test_a_model_that_cannot_be_drawn_says_so_beside_the_one_that_can(qa, url, tmp_path):
    write_model(replace(read_model(find_model("default")), weights={}), tmp_path / "hollow")
    hollow = add_version("hollow", (tmp_path / "hollow").read_bytes(), "Test")
    qa.post(url, {"beside": hollow.pk})
    work(60)
    page = qa.get(url, {"beside": hollow.pk})
    assertContains(page, "<svg viewBox", count=1)
    assertContains(page, "could not be drawn")


def test_one_that_keeps_killing_its_worker_is_given_up(qa, url):
    qa.post(url)
    for _ in range(requests.MAX_ATTEMPTS):
        assert requests.claim() and not requests.claim()
        HeatMap.objects.update(free_at=timezone.now())
    assert not requests.claim()
    assertContains(qa.get(url), "The worker stopped")
    assertContains(qa.post(url), "Waiting for a worker")


def test_inspecting_the_board_again_drops_its_heat_maps_and_reloads_the_page(qa, url):
    qa.post(url)
    jobs.retry(Board.objects.get().pk)
    work(60)
    assert not HeatMap.objects.exists() and qa.get(url).headers["HX-Refresh"] == "true"
