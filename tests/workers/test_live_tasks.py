from detection.synthetic import SCALE
from tests.services import wait_for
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
