import json
import subprocess
import sys

from tests.site import POSTGRES_URL
from tests.support import ROOT


def test_no_acknowledged_board_is_lost_or_counted_twice_when_processes_are_killed():
    """With Postgres, Redis and Celery in the run that has them, and embedded in the other."""
    victims = {"web", "inspector"} | ({"worker", "postgres", "redis"} if POSTGRES_URL else set())
    options = ["--boards=120", "--kills=5", *([] if POSTGRES_URL else ["--embedded"])]
    run = subprocess.run([sys.executable, "-m", "benchmarks.faults", *options], cwd=ROOT, stdout=subprocess.PIPE)
    report = json.loads(run.stdout)
    assert (report["problems"], report["boards"], set(report["kills"])) == ([], 120, victims)
    assert report["failed_requests"]
