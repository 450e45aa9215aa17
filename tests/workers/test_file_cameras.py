"""One real site, which gets the same board over HTTP, FTP and FTPS and through a watched folder."""

import ftplib
import http.client
import io
import json
import ssl
import subprocess
import time
from urllib.parse import quote

import pytest

from detection.imaging.decode import MAX_BYTES
from tests.services import free_ports, wait_for
from tests.site import Site
from tests.support import encoded, knotty_board

FRAMES = knotty_board().frames()
CAMERAS = """
import json
from detection.synthetic import SCALE
from webapp.intake.cameras import add_camera
from webapp.boards.models import Line
from webapp.intake.models import Camera
print(json.dumps({{name: add_camera(name, SCALE)[1] for name in ("top camera", "other", "guessed")}}))
Camera.objects.filter(name="other").update(folder={folder!r})
Line.objects.update(quiet_seconds=3)
"""


@pytest.fixture(scope="module")
def mill(tmp_path_factory):
    folder, [port] = tmp_path_factory.mktemp("mill"), free_ports(1)
    (folder / "watched").mkdir()
    pem = folder / "ftp.pem"
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=mill -addext"
    subprocess.run([*make.split(), "subjectAltName=IP:127.0.0.1", "-keyout", pem, "-out", pem], check=True)
    with Site(folder, KNOTLINE_FTP_PORT=str(port), KNOTLINE_FTP_CERTIFICATE=str(pem)) as site:
        site.ftp_port, script = port, CAMERAS.format(folder=str(folder / "watched"))
        site.tokens = json.loads(site.command("shell", "--no-imports", "-c", script))
        site.token = site.tokens["top camera"]
        site.over_http = result(site.finished(site.push_frames(FRAMES, board="http")))
        assert site.over_http["grade"] == "2"
        yield site
        assert "Traceback" not in site.log


def result(board):
    return {key: value for key, value in board.items() if key not in ("id", "scanned_at")}


def boards_named(site, name):
    """Their URLs. The first number that is not found ends the search."""
    urls = []
    for pk in range(1, 100):
        try:
            board = site.get(url := f"{site.url}/api/v1/boards/{pk}")
        except OSError:
            break
        urls += [url] * (board["id"] == name)
    return urls


def log_in(site, name="top camera", password=None):
    session = ftplib.FTP(timeout=60)
    session.connect("127.0.0.1", site.ftp_port)
    session.login(name, password or site.tokens[name])
    return session


def store(session, name, data):
    return session.storbinary(f"STOR {name}", io.BytesIO(data))


@pytest.mark.parametrize("way", ["ftp", "ftps", "active"])
def test_curl_over_ftp_gives_the_same_board_as_http(mill, tmp_path, way):
    for number, data in enumerate(FRAMES, 1001):
        (tmp_path / f"{way}_top_{number}.jpg").write_bytes(data)
    options = {"ftps": ["--ssl-reqd", "--cacert", mill.folder / "ftp.pem"], "active": ["--ftp-port", "127.0.0.1"]}
    url = f"ftp://{quote('Top Camera')}:{mill.token}@127.0.0.1:{mill.ftp_port}/2024/07/"
    files = ["-T", f"{way}_top_[1001-1003].jpg", url]
    subprocess.run(["curl", "-sS", "--noproxy", "*", *options.get(way, []), *files], cwd=tmp_path, check=True)
    (board_url,) = boards_named(mill, way)  # at once, since the files were acknowledged
    assert result(mill.finished(board_url)) == mill.over_http


def test_a_large_file_over_tls_arrives_whole_from_a_client_that_hangs_up_without_reading(mill):
    """As curl and lftp do."""
    data = encoded(knotty_board().pixels, ".bmp")
    with ftplib.FTP_TLS(context=ssl.create_default_context(cafile=mill.folder / "ftp.pem"), timeout=60) as session:
        session.connect("127.0.0.1", mill.ftp_port)
        session.login("top camera", mill.token)
        session.prot_p()
        for _ in range(5):
            with session.transfercmd("STOR large.bmp") as transfer:
                transfer.sendall(data)
            assert session.getresp() == "226 Received."


def test_a_slow_copy_into_a_watched_folder_gives_the_same_board_as_http(mill):
    for number, data in enumerate(FRAMES):
        with (mill.folder / "watched" / f"copied_top_{number}.jpg").open("wb", buffering=0) as file:
            file.write(data[: len(data) // 2])
            time.sleep(2.5 if number == 0 else 0.3)
            file.write(data[len(data) // 2 :])
    wait_for(lambda: not list((mill.folder / "watched").iterdir()))
    (board_url,) = boards_named(mill, "copied")
    assert result(mill.finished(board_url)) == mill.over_http


def test_a_file_is_taken_at_its_rename_and_its_sidecar_is_ignored(mill):
    with log_in(mill) as session:
        store(session, "renamed.xml", b"<ok/>")
        store(session, "upload.tmp", knotty_board().jpeg())
    assert boards_named(mill, "renamed") == []
    with log_in(mill) as session:
        session.rename("upload.tmp", "renamed.jpg")
        session.voidcmd("TYPE I")
        assert session.size("renamed.jpg") == len(knotty_board().jpeg())
    assert len(boards_named(mill, "renamed")) == 1
    assert [path for path in (mill.folder / "data" / "ftp").rglob("*") if path.is_file()] == []


def test_a_reused_name_overwrites_nothing_and_a_repeat_changes_nothing(mill):
    with log_in(mill) as session:
        for seed in (1, 2, 2):
            store(session, "image.jpg", knotty_board(seed).jpeg())
    assert len(boards_named(mill, "image")) == 2


def test_a_file_that_is_cut_short_may_be_sent_again_and_a_bad_name_may_not(mill):
    with log_in(mill) as session:
        with pytest.raises(ftplib.error_temp, match="cut short"):
            store(session, "short.jpg", FRAMES[0][:9000])
        with pytest.raises(ftplib.error_perm, match="no board"):
            store(session, "frame_1.jpg", FRAMES[0])
    assert boards_named(mill, "short") == []


def test_a_camera_reads_nothing_and_reaches_no_other_cameras_files(mill):
    with log_in(mill) as ours, log_in(mill, "other") as theirs:
        store(ours, "held.tmp", FRAMES[0])
        for command in ("RETR held.tmp", "RNFR held.tmp", "RNFR ../1/held.tmp", "DELE /../1/held.tmp"):
            with pytest.raises(ftplib.error_perm):
                theirs.sendcmd(command)
        assert theirs.nlst("..") == []
        ours.delete("held.tmp")


def test_another_cameras_token_does_not_log_in(mill):
    with pytest.raises(ftplib.error_perm, match="530"):
        log_in(mill, "guessed", mill.token)


def test_an_oversized_scan_is_refused_before_its_body_is_sent(mill):
    connection = http.client.HTTPConnection("127.0.0.1", mill.port, timeout=60)
    headers = {"Authorization": f"Bearer {mill.token}", "Content-Length": str(MAX_BYTES + 1)}
    connection.request("POST", "/api/v1/scans", headers=headers)
    answer = connection.getresponse()
    assert (answer.status, json.load(answer)["detail"]) == (422, "The file is larger than 1024 MB.")
