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
from webapp.registry.models import ModelVersion
from webapp.rollout.shadow import offer_to_trials

LEASE = timedelta(seconds=12)
RETRY_AFTER = timedelta(seconds=3)
MAX_ATTEMPTS = 4


def locked_board(pk: int) -> Board | None:
    return Board.objects.select_for_update(no_key=True).filter(pk=pk).first()


def enqueue(boards: Sequence[Board], again_with: ModelVersion | None = None) -> None:
    rows = [Job(board=board, bulk=bool(board.upload_id or again_with), model_version=again_with) for board in boards]
    Job.objects.bulk_create(rows, ignore_conflicts=True)
    transaction.on_commit(wake_workers)


def settle(board: Board) -> None:
    """Saves a locked board with the status that its sides and its job give it."""
    if board.sides.filter(state=Side.State.OPEN).exists():
        board.status = Board.Status.RECEIVING
    elif Job.objects.filter(board=board).exists():
        board.status = Board.Status.QUEUED
    else:
        unfinished = board.sides.exclude(inspected_revision=F("revision")).exists()
        board.status = Board.Status.DONE if board.rule_set_id and not unfinished else Board.Status.FAILED
    board.save()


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


def stale_sides(board: Board, version: ModelVersion) -> list[Side]:
    """Closed sides whose result is out of date. Those that QA has not reviewed are all by one model."""
    closed = board.sides.filter(expired=False).exclude(state=Side.State.OPEN)
    changed = ~Q(inspected_revision=F("revision"))
    return list(closed.filter(changed if board.model_version_id == version.pk else changed | Q(reviewed=False)))


@transaction.atomic
def finish(job: Job, version: ModelVersion, outcomes: Sequence[tuple[Side, InspectedSide | str]]) -> None:
    """Stores results, grade and totals together, unless the job has passed to another worker meanwhile."""
    board = locked_board(job.pk)
    if board is None or not _held(job).delete()[0]:
        return
    with recounting(board):
        for side, outcome in outcomes:
            store_side(side, outcome, version)
        board.model_version = version
        regrade(board, own_terms(board) if job.model_version_id else terms_in_force(board))
        if stale_sides(board, version):  # more of it arrived while it was inspected
            enqueue([board], job.model_version)
        settle(board)
    if board.status == Board.Status.DONE and not job.bulk:
        offer_to_trials(board)


@transaction.atomic
def set_aside(job: Job) -> None:
    board = locked_board(job.pk)
    if board and _held(job).delete()[0]:
        cause = job.last_error or "the worker stopped while inspecting it"
        board.problem = f"Set aside after {MAX_ATTEMPTS} attempts: {cause}."
        settle(board)


@transaction.atomic
def retry(pk: int) -> None:
    if board := locked_board(pk):
        board.sides.update(revision=F("revision") + 1)
        enqueue([board])
        settle(board)
