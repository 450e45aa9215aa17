from webapp.periodic import Chore
from webapp.storage import finish_deletions

CHORES = [Chore(finish_deletions, 30)]
