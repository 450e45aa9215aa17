from django import template

from webapp.notices.models import Alert

register = template.Library()


@register.simple_tag
def open_alerts() -> list[Alert]:
    # Sorted here, because a database that is asked for the newest first may walk the closed ones too.
    return sorted(Alert.objects.filter(closed_at=None).order_by(), key=lambda alert: -alert.pk)
