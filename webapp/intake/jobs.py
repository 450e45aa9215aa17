"""The job queue. Whoever changes a board locks the board's row first, and its job's after."""

import uuid
from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from detection.sides import InspectedSide
from webapp.analytics.totals import recounting
from webapp.boards.models import Board, Side
from webapp.boards.results import regrade, store_side
from webapp.boards.terms import own_terms, terms_in_force
from webapp.broker import wake_workers
from webapp.intake.models import Job
from webapp.intake.status import settle
from webapp.registry.models import ModelVersion

LEASE = timedelta(seconds=12)
RETRY_AFTER = timedelta(seconds=3)
MAX_ATTEMPTS = 4


def locked_board(pk: int) -> Board | None:
    return Board.objects.select_for_update(no_key=True).filter(pk=pk).first()


def enqueue(boards: Sequence[Board], again_with: ModelVersion | None = None, *, bulk: bool | None = None) -> None:
    """A board has one job. If that is a bulk one and the board's camera sends more, it moves up."""
    rows = [Job(board=board, model_version=again_with) for board in boards]
    for row in rows:
        row.bulk = bool(row.board.upload_id or again_with) if bulk is None else bulk
    Job.objects.bulk_create([row for row in rows if row.bulk], ignore_conflicts=True)
    live = [row for row in rows if not row.bulk]
    Job.objects.bulk_create(live, update_conflicts=True, update_fields=["bulk"], unique_fields=["board"])
    transaction.on_commit(wake_workers)


def claim() -> Job | None:
    """The next job, now leased to the caller. A conditional update decides between workers on any database."""
    now = timezone.now()
    for job in Job.objects.filter(free_at__lte=now).order_by("bulk", "board_id")[:10]:
        holder = uuid.uuid4().hex
        untouched = Job.objects.filter(pk=job.pk, holder=job.holder, free_at__lte=now)
        if untouched.update(holder=holder, free_at=now + LEASE, attempts=F("attempts") + 1):
            job.holder, job.attempts = holder, job.attempts + 1
            return job
    return None


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, holder=job.holder)


def renew(job: Job) -> None:
    _held(job).update(free_at=timezone.now() + LEASE)


def release(job: Job, error: str) -> None:
    _held(job).update(holder="", free_at=timezone.now() + RETRY_AFTER, last_error=error)


@transaction.atomic
def give_back(job: Job) -> None:
    """After a fault that was not the board's own, which must not use up its attempts."""
    Job.objects.filter(pk=job.pk, attempts__gt=0).update(attempts=F("attempts") - 1)
    release(job, job.last_error)


def stale_sides(board: Board, version: ModelVersion) -> list[Side]:
    """Closed sides whose result is out of date. Those that QA has not reviewed are all by one model."""
    closed = board.sides.filter(expired=False).exclude(state=Side.State.OPEN)
    changed = ~Q(inspected_revision=F("revision"))
    return list(closed.filter(changed if board.model_version_id == version.pk else changed | Q(reviewed=False)))


@transaction.atomic
def finish(job: Job, version: ModelVersion, outcomes: Sequence[tuple[Side, InspectedSide | str]]) -> None:
    """Stores results, grade and totals together, unless the job has passed to another worker meanwhile."""
    board = locked_board(job.pk)
    if board is None or not _end(job):
        return
    with recounting(board):
        for side, outcome in outcomes:
            store_side(side, outcome, version)
        board.model_version = version
        regrade(board, own_terms(board) if job.model_version_id else terms_in_force(board))
        if stale_sides(board, version):  # more of it arrived while it was inspected
            enqueue([board], job.model_version, bulk=job.bulk)
        settle(board, publish=not job.only_repeats)


def _end(job: Job) -> bool:
    """Whether the job was still the caller's."""
    job.bulk = job.bulk and _held(job).filter(bulk=True).exists()  # it may have moved up since it was claimed
    return bool(_held(job).delete()[0])


@transaction.atomic
def set_aside(job: Job) -> None:
    board = locked_board(job.pk)
    if board and _end(job):
        cause = job.last_error or "the worker stopped while inspecting it"
        board.problem = f"Set aside after {MAX_ATTEMPTS} attempts: {cause}."
        settle(board, publish=not job.only_repeats)


@transaction.atomic
def retry(pk: int, *, bulk: bool | None = None) -> None:
    """Does nothing for a board whose scans have all expired."""
    board = locked_board(pk)
    if board and board.sides.filter(expired=False).update(revision=F("revision") + 1):
        enqueue([board], bulk=bulk)
        settle(board)
