from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import DataError, OperationalError
from django.utils import timezone

from webapp.tasks import queue
from webapp.tasks.models import Task

BOTH = Task.Lane.values


def expire(task):
    Task.objects.filter(pk=task.pk).update(free_at=timezone.now() - timedelta(seconds=1))


def test_a_task_whose_worker_died_is_taken_again_and_the_first_holder_can_no_longer_end_it():
    task = queue.start("evaluate", "Task")
    first = queue.claim(BOTH)
    assert queue.claim(BOTH) is None
    expire(task)
    second = queue.claim(BOTH)
    queue.end(first, Task.State.FAILED)
    assert (queue.renew(first), queue.renew(second)) == (False, True)


def test_one_that_keeps_killing_its_worker_fails_with_the_reason():
    task = queue.start("evaluate", "Task")
    while queue.claim(BOTH):
        expire(task)
    task.refresh_from_db()
    assert (task.state, task.attempts) == ("failed", 3) and "stopped 3 times" in task.problem


def test_slow_work_waits_in_a_lane_of_its_own():
    slow, quick = queue.start("fine_tune", "Slow", slow=True), queue.start("evaluate", "Quick")
    assert [queue.claim([Task.Lane.QUICK]), queue.claim([Task.Lane.QUICK]), queue.claim(BOTH)] == [quick, None, slow]


def test_only_its_owner_or_an_administrator_cancels_a_task(as_role, django_user_model):
    clients = {role: as_role(role) for role in ("manager", "qa")}
    task = queue.start("evaluate", "Task", django_user_model.objects.get(username="qa"))
    held = queue.claim(BOTH)
    assert clients["manager"].post(f"/tasks/{task.pk}/cancel/").status_code == 404 and queue.renew(held)
    assert clients["qa"].post(f"/tasks/{task.pk}/cancel/").status_code == 204 and not queue.renew(held)


def test_a_task_waits_out_a_database_that_is_down_but_not_one_that_refuses_its_rows(run_tasks):
    task = queue.start("recount", "Task")
    with patch("workers.background.recount.recount", side_effect=[OperationalError, DataError]):
        with pytest.raises(OperationalError):
            run_tasks()
        expire(task)
        assert [(ended.state, ended.problem[:9]) for ended in run_tasks()] == [("failed", "DataError")]
