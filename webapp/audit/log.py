"""Call `record` in the transaction that makes the change."""

from webapp.audit.models import Area, Entry

__all__ = ["Area", "record"]


def record(user: object, area: Area, text: str) -> None:
    """`user` is None for what the site or a command does by itself."""
    Entry.objects.create(username=str(user or "Knotline"), area=area, text=text)
