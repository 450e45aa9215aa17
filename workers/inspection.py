"""The job function. The Celery task and the embedded runner both call `work`, and it is safe to repeat."""

import faulthandler
import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.db import DatabaseError, InterfaceError, OperationalError, connection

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
from webapp.intake.overload import storage_is_there
from webapp.intake.quiet import close_quiet_sides
from webapp.registry.models import ModelVersion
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
                version = _version(job, board)
                sides, detector = jobs.stale_sides(board, version), detector_of(version)
                jobs.finish(job, version, [(side, _inspect(side, detector)) for side in sides])
    except Exception as error:
        log.exception("Could not inspect board %s.", job.pk)
        _let_go(job, error)


def _version(job: Job, board: Board) -> ModelVersion:
    """A board's sides are all by one model, so one with a side that cannot be inspected again keeps its own."""
    if board.model_version_id and board.sides.filter(expired=True).exists():
        return ModelVersion.objects.get(pk=board.model_version_id)
    return job.model_version or version_for(board.line_id)


def _let_go(job: Job, error: Exception) -> None:
    """Waits for the database if need be: a lease that merely ran out would count against the board."""
    while True:
        try:
            if isinstance(error, OperationalError | InterfaceError) or not storage_is_there():
                jobs.give_back(job)
            else:
                jobs.release(job, type(error).__name__ + (f" ({error.strerror})" if isinstance(error, OSError) else ""))
            return
        except (OperationalError, InterfaceError):
            connection.close()
            time.sleep(1)


def _inspect(side: Side, detector: Detector) -> InspectedSide | str:
    try:
        sources = side.sources()
        side.scale = scale = side.scale or _late_scale(side, sources)
        seen = detector.on_side(sources, scale)
    except InputError as error:
        return str(error)
    return replace(seen, problems={side.first_frame + at: why for at, why in seen.problems.items()})


def _late_scale(side: Side, sources: list[Source | None]) -> Scale:
    """From an upload's known size, or from a camera that has been calibrated since it sent the side."""
    upload, lot = side.board.upload, side.board.lot
    if not (upload and lot):
        if not (side.camera and side.camera.scale):
            raise InputError("Its camera has no scale yet. It is inspected once an administrator has calibrated that.")
        side.copy_scale(side.camera)
        side.save(update_fields=side.SCALE_FIELDS)
        return side.camera.scale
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
