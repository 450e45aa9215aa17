from webapp.analytics.alerts import check_lines
from webapp.analytics.shift_report import send_shift_reports
from webapp.analytics.stats.control import CHECK_SECONDS
from webapp.analytics.totals import catch_up
from webapp.periodic import Chore

CHORES: list[Chore] = [Chore(catch_up, 10), Chore(check_lines, CHECK_SECONDS), Chore(send_shift_reports, 60)]
