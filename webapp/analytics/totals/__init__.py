"""Keeps the totals equal to the boards, by changing both in one transaction."""

from webapp.analytics.totals.ledger import count, recounting
from webapp.analytics.totals.recount import catch_up, rebuild

__all__ = ["catch_up", "count", "rebuild", "recounting"]
