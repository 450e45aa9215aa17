"""Sends oversized images and archives to a site whose web process may use 1 GB, and times each refusal.

Exits with 1 if one is accepted or takes over 2 s, or if the site cannot take a good scan afterwards. For Linux.
"""

import re
import resource
import struct
import sys
import time
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import requests

from detection.archives import MAX_MEMBERS
from tests.site import Site
from tests.support import encoded, knotty_board

MEMORY_BYTES, MOST_SECONDS = 2**30, 2
SIDE_PX = 40_000
LOG_IN = """
from django.test import Client
client = Client()
client.force_login(User.objects.create(username="qa", role="qa"), "django.contrib.auth.backends.ModelBackend")
print(client.session.session_key)"""


def black_png() -> bytes:
    """A whole and valid one: 1.6 GB of pixels in a few megabytes."""

    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    packer = zlib.compressobj(1)
    rows = b"".join(packer.compress(bytes(1 + SIDE_PX)) for _ in range(SIDE_PX)) + packer.flush()
    header = struct.pack(">IIBBBBB", SIDE_PX, SIDE_PX, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", rows) + chunk(b"IEND", b"")


def images() -> dict[str, bytes]:
    jpeg, bmp = (bytearray(encoded(np.zeros((8, 8, 3), np.uint8), suffix)) for suffix in (".jpg", ".bmp"))
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, SIDE_PX, SIDE_PX)
    struct.pack_into("<ii", bmp, 18, SIDE_PX, SIDE_PX)
    return {"huge.png": black_png(), "huge.jpg": bytes(jpeg), "huge.bmp": bytes(bmp) + bytes(50 * 2**20)}


def archives(folder: Path, png: bytes) -> Iterator[Path]:
    with (
        zipfile.ZipFile(folder / "unpacks-to-2-GB.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("a.bmp", "w", force_zip64=True) as member,
    ):
        for _ in range(2048):
            member.write(bytes(2**20))
    with zipfile.ZipFile(folder / "too-many-files.zip", "w") as archive:
        for number in range(MAX_MEMBERS + 1):
            archive.writestr(f"{number}.jpg", b"")
    with zipfile.ZipFile(folder / "huge-image-inside.zip", "w") as archive:
        archive.writestr("huge.png", png)
    return folder.glob("*.zip")


def push(site: Site, browser: requests.Session, data: bytes) -> tuple[float, str]:
    """The seconds until the answer, and the reason if it is a refusal."""
    answer = browser.post(f"{site.url}/api/v1/scans", data, headers={"Authorization": f"Bearer {site.token}"})
    return answer.elapsed.total_seconds(), answer.json()["detail"] if answer.status_code == 422 else ""


def upload(site: Site, browser: requests.Session, name: str, data: bytes) -> tuple[float, str]:
    started = browser.post(f"{site.url}/uploads/new/").json()
    before = time.perf_counter()
    browser.post(site.url + started["files_url"], files={"files": (name, data)}).raise_for_status()
    seconds = time.perf_counter() - before
    reason = re.search(r"The [^<]*the limit is[^<]*", browser.get(site.url + started["page_url"]).text)
    return seconds, reason[0] if reason else ""


def main() -> None:
    with TemporaryDirectory() as scratch, Site(Path(scratch)) as site:
        site.add_camera()
        web, browser = site.services[0].process.pid, requests.Session()
        browser.trust_env = False  # no proxy
        browser.cookies["sessionid"] = site.command("shell", "-c", LOG_IN).split()[-1]
        browser.headers["X-CSRFToken"] = browser.get(f"{site.url}/uploads/").cookies["csrftoken"]
        resource.prlimit(web, resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))

        files = images()
        results = {f"API, {name}": push(site, browser, data) for name, data in files.items()}
        files |= {path.name: path.read_bytes() for path in archives(Path(scratch), files["huge.png"])}
        results |= {f"Upload, {name}": upload(site, browser, name, data) for name, data in files.items()}
        still_works = site.finished(site.push(knotty_board().jpeg()))["status"] == "done"
        peak_kb = int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{web}/status").read_text())[0])
    for name, (seconds, reason) in results.items():
        print(f"{name:32}{seconds:5.2f} s  {reason or 'NOT REFUSED'}")
    print(f"The web process's peak memory was {peak_kb // 1024} MB.")
    sys.exit(not (still_works and all(reason and seconds < MOST_SECONDS for seconds, reason in results.values())))


if __name__ == "__main__":
    main()
