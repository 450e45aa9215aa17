"""Runs the apps' chores beside the web server, so that alerts go out even when every worker is down."""

import logging
import threading
import time

from django.db import DatabaseError, close_old_connections

from webapp.analytics.chores import CHORES as ANALYTICS
from webapp.intake.chores import CHORES as INTAKE
from webapp.notices.chores import CHORES as NOTICES
from webapp.periodic import Chore
from webapp.rollout.chores import CHORES as ROLLOUT
from webapp.status.chores import CHORES as STATUS

log = logging.getLogger(__name__)


def start_chores() -> None:
    for chore in (*ANALYTICS, *INTAKE, *NOTICES, *ROLLOUT, *STATUS):
        threading.Thread(target=_repeat, args=(chore,), name=chore.run.__name__, daemon=True).start()


def _repeat(chore: Chore) -> None:
    while True:
        time.sleep(chore.every_seconds)
        try:
            close_old_connections()
            chore.run()
        except DatabaseError as error:
            log.warning("The database is unavailable: %s", error)
        except Exception:
            log.exception("%s failed, and will run again.", chore.run.__name__)
