from typing import Any

from django.core.management.base import BaseCommand

from webapp.analytics.totals import rebuild


class Command(BaseCommand):
    help = "Counts the dashboards' totals again from the boards."

    def handle(self, *args: Any, **options: Any) -> None:
        rebuild()
