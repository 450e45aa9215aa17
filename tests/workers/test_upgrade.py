from tests.support import knotty_board

# A database is taken back to the first release's tables, which drops whatever that release could not have stored.
BACK_TO_THE_FIRST_RELEASE = """
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
last = {app: "0001_initial" for app in ("accounts", "analytics", "grades", "heatmaps", "intake", "registry")}
last["boards"] = "0002_initial"
for app in ("audit", "backup", "evaluation", "mill", "notices", "review", "rollout", "status", "tasks"):
    last[app] = None
for target in last.items():
    MigrationExecutor(connection).migrate([target])
assert "review_correction" not in connection.introspection.table_names()
"""
COUNTED = "from webapp.analytics.totals.reading import Scope, total; print(total(Scope(), ['defects']))"
KEPT = ("id", "status", "grade", "at_best", "reasons", "sides", "lot", "scanned_at", "model", "rules")


def test_the_first_releases_database_opens_with_its_boards_cameras_and_totals(site):
    site.add_camera()
    url = site.push_frames(knotty_board().frames(), board="B17", lot="Lot 1")
    before = site.finished(url)
    site.kill()
    site.command("shell", "-c", BACK_TO_THE_FIRST_RELEASE)
    site.start()
    after = site.get(url)
    assert [after[key] for key in KEPT] == [before[key] for key in KEPT]
    assert site.finished(site.push(knotty_board().jpeg(), board="B18"))["grade"] == "2"
    assert "{'boards': 2, 'defects': 4}" in site.command("shell", "-c", COUNTED)
