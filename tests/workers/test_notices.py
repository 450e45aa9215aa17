import threading

from tests.services import Receiver, wait_for


def test_a_dead_webhook_holds_up_no_other_and_a_race_opens_one_alert(site):
    release = threading.Event()
    with Receiver() as dead, Receiver() as pager:
        dead.answer = lambda wire: release.wait()
        race = f"""
from concurrent.futures import ThreadPoolExecutor
from webapp.notices.alerts import set_alert
for url in {dead.url, pager.url}:
    Webhook.objects.create(name=url, url=url, alerts=True)
with ThreadPoolExecutor(8) as pool:
    list(pool.map(set_alert, ["test"] * 160, [str(number // 8) for number in range(160)], ["Trouble."] * 160))
print(Delivery.objects.count())"""
        assert site.command("shell", "-c", race).endswith("\n40\n")
        wait_for(lambda: len(pager.calls) == 20)
        assert len(dead.calls) < 10
        release.set()
