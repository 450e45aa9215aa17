from webapp.notices.sending import start_sending, tidy_deliveries
from webapp.periodic import Chore

CHORES = [Chore(start_sending, 0.25), Chore(tidy_deliveries, 300)]
