"""The status page's readings, for Prometheus. They come from the database, so any web process gives the same."""

from collections.abc import Iterator, Mapping

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from webapp.intake.activity import camera_activity
from webapp.intake.overload import disk_space
from webapp.notices.models import Alert
from webapp.status import readings


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"knotline_{name}", meaning, value)


def _by(
    label: str,
    name: str,
    meaning: str,
    values: Mapping[str, float],
    kind: type[GaugeMetricFamily | CounterMetricFamily] = GaugeMetricFamily,
) -> Metric:
    family = kind(f"knotline_{name}", meaning, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        queue, workers = readings.queue(), readings.live_workers()
        yield _by("source", "queue_boards", "Boards that wait for a worker.", {"line": queue.live, "bulk": queue.bulk})
        yield _gauge("queue_wait_seconds", "The longest wait of a board on a line.", queue.longest_wait.total_seconds())
        yield _gauge("failed_boards", "Boards that could not be inspected.", readings.failed_boards())
        yield _gauge("workers", "Workers that are alive.", len(workers))
        if latency := readings.latency(workers):
            yield _gauge("latency_median_seconds", "From last frame to grade, recently.", latency.median_seconds)
            yield _gauge("latency_p95_seconds", "From last frame to grade, recently.", latency.p95_seconds)
        yield _gauge("open_tasks", "Background tasks that wait or run.", readings.open_tasks().count())
        yield _gauge("open_alerts", "Alerts that are open.", Alert.objects.filter(closed_at=None).count())
        yield _gauge("unsent_messages", "Webhook calls and emails that wait.", readings.unsent_messages())

        cameras = {each.camera.name: each for each in camera_activity()}
        scans = {name: each.scans for name, each in cameras.items()}
        yield _by("camera", "scans", "Images received.", scans, CounterMetricFamily)
        seen = {name: each.last_seen_at.timestamp() for name, each in cameras.items() if each.last_seen_at}
        yield _by("camera", "last_scan_timestamp_seconds", "When the last image came.", seen)

        if space := disk_space():
            yield _gauge("disk_size_bytes", "The disk that holds the scans.", space[0])
            yield _gauge("disk_free_bytes", "The disk that holds the scans.", space[1])
        if backup := readings.last_backup():
            yield _gauge("last_backup_timestamp_seconds", "When the last backup began.", backup.started_at.timestamp())
