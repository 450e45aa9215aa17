"""The embedded runner: a child process of `serve` that polls the job table, for sites without Redis."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from multiprocessing.process import BaseProcess

import django
from django.db import OperationalError, close_old_connections

from detection.errors import InputError

_IDLE_SECONDS, _AFTER_ERROR_SECONDS = 0.1, 3
log = logging.getLogger(__name__)


def start_runner() -> BaseProcess:
    process = multiprocessing.get_context("spawn").Process(target=_run, name="knotline-runner", daemon=True)
    process.start()
    return process


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)


def _run() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and the parent ends this process
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    django.setup()
    from workers.heartbeat import start_heartbeat
    from workers.inspection import work

    while True:
        try:
            start_heartbeat()
            close_old_connections()
            if not work():
                time.sleep(_IDLE_SECONDS)
        except (InputError, OperationalError) as error:
            log.warning("Could not take work; trying again shortly: %s", error)
            time.sleep(_AFTER_ERROR_SECONDS)
        except Exception:
            log.exception("Could not take work; trying again shortly.")
            time.sleep(_AFTER_ERROR_SECONDS)
