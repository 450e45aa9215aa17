"""What test_totals.py runs on a site of its own."""

import random
from concurrent.futures import ThreadPoolExecutor
from copy import copy

from django.core.management import call_command
from django.db import connection

from tests.webapp.analytics.mill import Sawmill, add_shifts, assert_the_totals_match_the_rows, stored_totals
from webapp.analytics.totals import catch_up, rebuild
from webapp.prepare import prepare_site

WORKERS = 4


def run(events=40):
    mill = Sawmill()
    mill.fill(10)
    before = stored_totals()
    call_command("migrate", "analytics", "0001", verbosity=0)
    prepare_site()
    assert stored_totals() == before != set()

    def work(seed):
        worker = copy(mill)
        worker.rng = random.Random(seed)
        try:
            for number in range(events):
                worker.do_anything()
                if (seed, number) == (0, events // 3):
                    add_shifts()
                if (seed, number) == (1, events // 2):
                    rebuild()
                if number % 10 == seed:
                    catch_up()
        finally:
            connection.close()

    with ThreadPoolExecutor(WORKERS) as pool:
        list(pool.map(work, range(WORKERS)))
    catch_up()
    assert_the_totals_match_the_rows()
