"""A live site's first administrator, over plain HTTP."""

import re
from urllib.parse import urljoin

import requests

from tests.services import wait_for

PASSWORD = "plank and knot 7"


class Visitor(requests.Session):
    def __init__(self, site):
        super().__init__()
        self.site, self.trust_env = site, False
        link = site.printed(r"one-time link: (\S+)")
        self.get(link)
        self.post(link, {"username": "first", "password1": PASSWORD, "password2": PASSWORD})

    def request(self, method, url, **options):
        self.headers["X-CSRFToken"] = self.cookies.get("csrftoken")
        answer = super().request(method, urljoin(self.site.url, url), **options)
        answer.raise_for_status()
        return answer

    def when_shown(self, url, pattern, seconds=300):
        """The first match, once the page has one."""
        return wait_for(lambda: re.search(pattern, self.get(url).text), seconds, pause=0.5)

    def drop(self, start_url, name, data):
        """The page of the upload or batch that this file has started."""
        started = self.post(start_url).json()
        self.post(started["files_url"], files={"files": (name, data)})
        return started["page_url"]

    def add_batch(self, name, data, purpose, scale):
        """The batch's id, and the page of the site's model's figures on it."""
        page = self.drop("/batches/new/", name, data)
        self.post(f"{page}read/")
        rule_set = self.when_shown(page, r'<option value="(\d+)" selected')[1]
        details = {"mm_per_px_x": scale.x, "mm_per_px_y": scale.y, "length_axis": scale.length_axis}
        self.post(page, details | {"name": name, "purpose": purpose, "rule_set": rule_set})
        return page.split("/")[2], self.when_shown(page, r"/quality/\d+/")[0]

    def map50(self, evaluation):
        return float(self.when_shown(evaluation, r'id="map50">([\d.]+)')[1])

    def fine_tune(self, batch, minutes):
        """The run's page."""
        parent = self.when_shown("/admin/models/fine-tune/", r'<option value="(\d+)" selected')[1]
        asked = {"parent": parent, "batches": batch, "minutes": minutes, "name": "tuned"}
        return self.post("/admin/models/fine-tune/", asked).url
