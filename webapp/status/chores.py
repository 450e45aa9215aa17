from webapp.periodic import Chore
from webapp.status.watch import watch_site
from webapp.storage import finish_deletions

CHORES = [Chore(watch_site, 15), Chore(finish_deletions, 30)]
