import re
import shutil
import subprocess
from urllib.parse import quote

import boto3
import pytest
from botocore.exceptions import BotoCoreError

from tests.services import S3, wait_for
from tests.site import POSTGRES_URL, Site
from tests.support import knotty_board

pytestmark = pytest.mark.skipif(not POSTGRES_URL, reason="needs Postgres and Redis")


@pytest.fixture
def bucket(tmp_path_factory):
    if not shutil.which("weed"):
        pytest.skip("SeaweedFS is not installed")
    with S3(tmp_path_factory.mktemp("s3")) as server:
        keys = {"aws_access_key_id": S3.KEY, "aws_secret_access_key": S3.SECRET}
        bucket = boto3.resource("s3", endpoint_url=server.endpoint, **keys).Bucket("scans")
        wait_for(lambda: bucket.create() and bucket.put_object(Key="ready"), ignoring=BotoCoreError)
        yield bucket


def test_two_workers_with_their_own_data_folders_share_a_queue_through_s3(bucket, tmp_path):
    url = f"s3://{S3.KEY}:{quote(S3.SECRET, safe='')}@scans/mill?endpoint={bucket.meta.client.meta.endpoint_url}"
    with Site(tmp_path, workers=0, KNOTLINE_STORAGE_URL=url) as site:
        site.add_camera()
        frames, urls = knotty_board().frames(), []
        for name in "ab":
            site.spawn("worker", KNOTLINE_DATA_DIR=str(tmp_path / name))

        def both_have_graded():
            urls.extend(site.push_frames(frames, board=f"B{len(urls)}") for _ in range(6))
            assert {site.finished(url)["grade"] for url in urls[-6:]} == {"2"}
            return site.command("shell", "-c", "print(Worker.objects.exclude(latencies=[]).count())").endswith("2\n")

        wait_for(both_have_graded)
        assert len(set(re.findall(r"Loaded a .* in process (\d+)", site.log))) == 2
        assert len(list(bucket.objects.filter(Prefix="mill/scans/"))) == len(urls) * len(frames)
        assert not list(tmp_path.glob("*/files"))

        site.command("backup", tmp_path / "backup")
        assert len(list(tmp_path.glob("backup/files/scans/**/*.jpeg"))) == len(urls) * len(frames)


def test_a_worker_without_the_sites_files_refuses_to_start(site, tmp_path):
    site.env["KNOTLINE_DATA_DIR"] = str(tmp_path / "elsewhere")
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        site.command("worker")
    assert "the same KNOTLINE_STORAGE_URL" in refusal.value.stderr
