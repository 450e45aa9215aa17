"""Runs tasks, each in a niced process of its own: inspection keeps the cores, and a crash ends only the task."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from importlib import import_module
from typing import Any

from django.db import DatabaseError, InterfaceError, OperationalError, connection

from detection.errors import InputError
from webapp.tasks import queue
from webapp.tasks.models import Task

log = logging.getLogger(__name__)
_running: dict[str, tuple[Task, subprocess.Popen[bytes]]] = {}  # by lane


def start_waiting_tasks() -> None:
    for lane, (ended, process) in list(_running.items()):
        if process.poll() is not None:
            del _running[lane]
            queue.release(ended)  # matters only if it crashed
    if task := queue.claim([lane for lane in Task.Lane.values if lane not in _running]):
        _running[task.lane] = task, _start_process(task)


def _start_process(task: Task) -> subprocess.Popen[bytes]:
    """With this one's modules, and in its folder, against which a setting may give a relative path."""
    command = [sys.executable, "-P", "-m", "workers.cli", "run_task", str(task.pk), task.holder, str(os.getpid())]
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)})


def run_task(task: Task, news: dict[str, Any] | None = None) -> None:
    """Runs a claimed task in this process, noting its progress in `news`."""
    news = {} if news is None else news

    def progress(share_done: float, so_far: dict[str, Any] | None = None) -> None:
        news.update({"share_done": share_done} | ({} if so_far is None else {"result": so_far}))

    try:
        result = import_module(f"workers.background.{task.kind}").run(task, progress)
        queue.end(task, Task.State.DONE, share_done=1, result=result or {})
    except InputError as error:
        queue.end(task, Task.State.FAILED, problem=str(error))
    except (OperationalError, InterfaceError):
        raise  # it is taken again when the database is back
    except Exception as error:
        log.exception("Task %s failed.", task.pk)
        queue.end(task, Task.State.FAILED, problem=f"{type(error).__name__}. The worker's log says why.")


def run_task_alone(task: Task, worker_pid: int) -> None:
    """As the whole job of a process, which ends if the task is cancelled or its worker is gone."""
    news: dict[str, Any] = {}

    def keep_lease() -> None:
        while os.getppid() == worker_pid:
            with suppress(DatabaseError):
                if not queue.renew(task, **news):
                    break
            connection.close_if_unusable_or_obsolete()
            time.sleep(0.7)
        signal.raise_signal(signal.SIGINT)  # unwinds the task, so that its temporary files go
        time.sleep(10)
        os._exit(1)

    threading.Thread(target=keep_lease, daemon=True).start()
    run_task(task, news)
