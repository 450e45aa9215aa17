"""A bad setting is one line that names its variable."""

import os
import runpy
import subprocess
import sys

import pytest

from detection.errors import InputError
from tests.services import free_ports
from tests.support import ROOT


@pytest.fixture
def read_settings(monkeypatch):
    def read(**variables):
        monkeypatch.setattr(os, "environ", {"KNOTLINE_DATA_DIR": os.environ["KNOTLINE_DATA_DIR"], **variables})
        return runpy.run_path(ROOT / "webapp" / "settings.py")

    return read


@pytest.fixture
def run(tmp_path):
    def command(*arguments, **variables):
        own = {"DJANGO_SETTINGS_MODULE": "webapp.settings", "KNOTLINE_DATA_DIR": str(tmp_path), "DATABASE_URL": ""}
        line, env = [sys.executable, ROOT / "manage.py", *arguments], os.environ | own | variables
        return subprocess.run(line, env=env, capture_output=True, text=True, timeout=120)

    return command


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "localhost/knotline"),
        ("DATABASE_URL", "mysql://me:hunter2@localhost/knotline"),
        ("DATABASE_URL", "postgres://me:hunter2@localhost:port/knotline"),
        ("DATABASE_URL", "postgres://me:hunter2@localhost/"),
        ("DATABASE_URL", "sqlite://"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://localhost/first"),
        ("KNOTLINE_TIME_ZONE", "Prague"),
        ("REDIS_URL", "sentinel://127.0.0.1:26379"),
        ("KNOTLINE_TIME_ZONE", "Europe"),
        ("KNOTLINE_URL", "knotline.example.com"),
        ("KNOTLINE_EMAIL_URL", "mail.example.com"),
        ("KNOTLINE_EMAIL_URL", "smtp://me:hunter2@mail.example.com"),
        ("KNOTLINE_STORAGE_URL", "/not/mounted"),
        ("KNOTLINE_STORAGE_URL", "s3://bucket-with-no-keys"),
        ("KNOTLINE_STORAGE_URL", "s3://me:hunter2@bucket?endpiont=http://127.0.0.1"),
        ("KNOTLINE_STORAGE_URL", "s3://me:hunter2@bucket?endpoint="),
        ("KNOTLINE_MIN_FREE_GB", "nan"),
        ("KNOTLINE_MAX_QUEUE", "10,000"),
        ("KNOTLINE_FTP_PORT", "70000"),
        ("KNOTLINE_FTP_DATA_PORTS", "50019-50000"),
        ("KNOTLINE_FTP_CERTIFICATE", "/no/such.pem"),
        ("KNOTLINE_DEVICE", "gpu"),
        ("KNOTLINE_DATA_DIR", f"{__file__}/data"),
    ],
)
def test_a_bad_value_is_refused_by_name_without_its_password(read_settings, variable, value):
    with pytest.raises(InputError, match=f"^{variable} must be") as refusal:
        read_settings(**{variable: value})
    assert "hunter2" not in str(refusal.value)


def test_the_email_url_gives_the_server_and_the_sender(read_settings):
    read = read_settings(KNOTLINE_EMAIL_URL="smtp+tls://me%40mill.example:0%2F1@mail.example?from=k+1@mill.example")
    names = "EMAIL_HOST_USER", "EMAIL_HOST_PASSWORD", "EMAIL_PORT", "EMAIL_USE_TLS", "DEFAULT_FROM_EMAIL"
    assert [read[name] for name in names] == ["me@mill.example", "0/1", 587, True, "k+1@mill.example"]


def test_a_mounted_folder_takes_the_files(read_settings, tmp_path):
    assert read_settings(KNOTLINE_STORAGE_URL=str(tmp_path))["MEDIA_ROOT"] == tmp_path


@pytest.mark.parametrize(
    ("url", "disabled"), [("s3://me:key@bucket", "true"), ("s3://bucket?credentials=machine", None)]
)
def test_the_machines_credentials_are_used_only_on_request(read_settings, url, disabled):
    read_settings(KNOTLINE_STORAGE_URL=url)
    assert os.environ.get("AWS_EC2_METADATA_DISABLED") == disabled


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("KNOTLINE_TIME_ZONE", "Prague"),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:{port}/knotline"),
        ("KNOTLINE_STORAGE_URL", "s3://me:hunter2@bucket?endpoint=http://127.0.0.1:{port}"),
    ],
)
def test_serve_stops_with_one_line(run, variable, value):
    stopped = run("serve", "--port", "0", **{variable: value.format(port=free_ports(1)[0])})
    [line] = stopped.stderr.splitlines()
    assert stopped.returncode == 1 and variable in line and "hunter2" not in line


def test_the_deployment_check_is_clean_behind_tls(run):
    assert run("check", "--deploy", "--fail-level=WARNING", KNOTLINE_URL="https://knotline.example").returncode == 0
