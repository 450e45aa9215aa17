from typing import Any

from django.core.management.base import BaseCommand
from tqdm import tqdm

from webapp.analytics.totals import rebuild


class Command(BaseCommand):
    help = "Counts the dashboards' totals again from the boards."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        with tqdm(total=1, bar_format="{l_bar}{bar}| {remaining} left", disable=None) as bar:
            rebuild(lambda share_done: bar.update(share_done - bar.n))
