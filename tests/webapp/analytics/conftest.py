import pytest

from tests.webapp.analytics.mill import Sawmill, add_shifts


@pytest.fixture
def manager(as_role):
    return as_role("manager")


@pytest.fixture
def mill():
    return Sawmill()


@pytest.fixture
def busy_mill(mill):
    """With shifts, six weeks of boards, and two that still wait."""
    add_shifts()
    mill.fill(40)
    mill.scan("waits", lot="S1")
    mill.scan("waits too", lot="")
    return mill
