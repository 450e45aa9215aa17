from webapp.intake.files.folders import POLL_SECONDS, Watcher
from webapp.intake.files.ftp_disk import clear_abandoned
from webapp.intake.health.images import watch_images
from webapp.intake.health.silence import watch_silence
from webapp.intake.retention import start_expiring
from webapp.periodic import Chore

CHORES = [
    Chore(Watcher().poll, POLL_SECONDS),
    Chore(clear_abandoned, 60),
    Chore(watch_images, 30),
    Chore(watch_silence, 30),
    Chore(start_expiring, 120),
]
