"""The one kind of error that users are shown."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class InputError(ValueError):
    """Something a user supplied cannot be used. The message says why, in their words."""


def explain(error: "ValidationError") -> str:
    """The first few faults of a document, each with the place where it is."""
    faults = [(".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors()[:3]]
    return "; ".join(f"{place}: {message}" if place else message for place, message in faults)
