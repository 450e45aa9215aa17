"""The Celery app. Its one task only says "look at the job table", so messages can be lost or repeated freely."""

import logging
import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "webapp.settings")

from django.conf import settings
from django.db import OperationalError, close_old_connections

from detection.errors import InputError
from webapp.broker import WORK_TASK, wake_workers

TICK_SECONDS = 2
log = logging.getLogger(__name__)

app = Celery("knotline", broker=settings.REDIS_URL)
app.conf.update(
    task_ignore_result=True,
    broker_connection_max_retries=None,
    worker_concurrency=1,  # one board at a time, on all the cores
    worker_pool_start_method="spawn",  # CUDA does not survive a fork
    worker_proc_alive_timeout=60,
    worker_hijack_root_logger=False,
    beat_scheduler="celery.beat:Scheduler",  # one fixed entry needs no file of past runs
    beat_schedule={"work": {"task": WORK_TASK, "schedule": TICK_SECONDS, "options": {"expires": 5 * TICK_SECONDS}}},
    beat_max_loop_interval=TICK_SECONDS,
)


@app.task(name=WORK_TASK)
def work() -> None:
    from workers import inspection  # loads OpenVINO, which only the pool's child needs
    from workers.heartbeat import start_heartbeat

    start_heartbeat()
    try:
        close_old_connections()  # Celery does this only in a forked child, and this one is spawned
        if inspection.work():
            wake_workers()  # more may be waiting
    except OperationalError as error:
        log.warning("The database is unavailable: %s", error)


def require_broker() -> None:
    if not settings.REDIS_URL:
        raise InputError("Set REDIS_URL, for `serve` too. Without it, `serve` inspects boards by itself.")
