"""The job function. The Celery task and the embedded runner both call `work`, and it is safe to repeat."""

import faulthandler
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import DatabaseError, connection

from detection.board import EDGES
from detection.errors import InputError
from detection.imaging.calibrate import scale_from_size
from detection.imaging.resample import Source
from detection.imaging.scale import Scale
from detection.inference.detector import Detector
from detection.sides import InspectedSide
from webapp.boards.models import Board, Side
from webapp.intake import jobs
from webapp.intake.models import Job
from webapp.intake.quiet import close_quiet_sides
from webapp.registry.versions import active_version, version_for
from workers.detectors import detector_of
from workers.heat_maps import draw_next_heat_map
from workers.shadow import grade_next_in_shadow
from workers.tasks import start_waiting_tasks

TIME_LIMIT_SECONDS = 600
log = logging.getLogger(__name__)


def work(seconds: float = 2) -> int:
    """Takes whatever waits, most urgent first, until nothing does or the time is up. Zero if it was idle."""
    detector_of(active_version())  # before claiming, so that a broken model uses up no board's attempts
    close_quiet_sides()
    start_waiting_tasks()
    taken, deadline = 0, time.monotonic() + seconds
    while time.monotonic() < deadline:
        if job := jobs.claim():
            run_job(job)
        # Someone is waiting for a heat map, so it goes ahead of uploads, though not of boards on the line.
        drew = (job is None or job.bulk) and draw_next_heat_map()
        if not (job or drew or grade_next_in_shadow()):
            break
        taken += 1
    return taken


def run_job(job: Job) -> None:
    """A process runs one job at a time, so a crash is that board's own and nothing else is blamed for it."""
    if job.attempts > jobs.MAX_ATTEMPTS:
        jobs.set_aside(job)
        return
    try:
        with _holding(job):
            if board := Board.objects.filter(pk=job.pk).first():
                version = job.model_version or version_for(board.line_id)
                sides, detector = jobs.stale_sides(board, version), detector_of(version)
                jobs.finish(job, version, [(side, _inspect(side, detector)) for side in sides])
    except Exception as error:
        log.exception("Could not inspect board %s.", job.pk)
        jobs.release(job, type(error).__name__ + (f" ({error.strerror})" if isinstance(error, OSError) else ""))


def _inspect(side: Side, detector: Detector) -> InspectedSide | str:
    sources = side.sources()
    try:
        side.scale = scale = side.scale or _scale_from_known_size(side, sources)
        return detector.on_side(sources, scale)
    except InputError as error:
        return str(error)


def _scale_from_known_size(side: Side, sources: list[Source | None]) -> Scale:
    upload, lot = side.board.upload, side.board.lot
    assert upload and lot, "only uploads come without a scale"
    across_mm = lot.thickness_mm if side.name in EDGES else upload.known_width_mm
    if not across_mm:
        raise InputError("An edge's scale needs the lot's thickness.")
    return scale_from_size(sources, side.axis, across_mm, upload.known_length_mm)


@contextmanager
def _holding(job: Job) -> Iterator[None]:
    """Renews the job's lease while it runs, and ends the process if it hangs. Its supervisor starts another."""
    done = threading.Event()

    def renew() -> None:
        while not done.wait(jobs.LEASE.total_seconds() / 3):
            try:
                jobs.renew(job)
            except DatabaseError:
                log.warning("Could not renew the lease on board %s.", job.pk)
            finally:
                connection.close()

    threading.Thread(target=renew, daemon=True).start()
    faulthandler.dump_traceback_later(TIME_LIMIT_SECONDS, exit=True, file=2)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
        done.set()
