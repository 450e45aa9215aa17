from detection.synthetic import SCALE
from tests.services import wait_for
from tests.site import Site
from tests.support import knotty_board, labelled_boards, zipped
from tests.visitor import Visitor


def test_inspection_goes_on_during_fine_tuning_and_cancelling_ends_its_process(site):
    def task_processes():
        children = [child for service in site.services for child in service.children()]
        return [child for child in children if child.status() != "zombie" and "run_task" in child.cmdline()]

    administrator = Visitor(site)
    batch, evaluation = administrator.add_batch("set.zip", zipped(labelled_boards(0, 1)), "training", SCALE)
    administrator.map50(evaluation)
    run = administrator.fine_tune(batch, minutes=60)
    cancel = administrator.when_shown(run, r"(/tasks/\d+/cancel/)(?s:.*)<progress value")[1]
    site.add_camera()
    assert site.finished(site.push(knotty_board().jpeg()))["grade"] == "2" and task_processes()
    administrator.post(cancel)
    wait_for(lambda: not task_processes(), 30)
    assert "was cancelled" in administrator.get(run).text


def test_a_task_finds_a_data_folder_that_is_given_by_a_relative_path(tmp_path, monkeypatch):
    site = Site(tmp_path, postgres_url="", KNOTLINE_DATA_DIR="data", REDIS_URL="")
    monkeypatch.chdir(tmp_path)
    script = """
from webapp.prepare import prepare_site
from webapp.tasks import queue
from workers import tasks
prepare_site()
task = queue.start("recount", "Task")
tasks.start_waiting_tasks()
tasks._running[task.lane][1].wait()
task.refresh_from_db()
print(task.state)
"""
    assert site.command("shell", "--no-imports", "-c", script).strip() == "done"
