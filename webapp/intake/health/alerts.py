from collections.abc import Mapping

from webapp.intake.models import Camera
from webapp.notices.alerts import set_alert
from webapp.notices.models import Alert


def set_camera_alerts(kind: str, troubles: Mapping[Camera, str | None]) -> None:
    """Ends the alerts of every other camera, which may have been deleted."""
    texts = {str(camera.pk): (text, camera.get_absolute_url()) for camera, text in troubles.items() if text}
    for key in Alert.objects.filter(kind=kind, closed_at=None).exclude(key__in=texts).values_list("key", flat=True):
        set_alert(kind, key, None)
    for key, (text, url) in texts.items():
        set_alert(kind, key, text, url)
