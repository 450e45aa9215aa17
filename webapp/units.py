"""The mill's units. Everything is stored in millimetres and cents, and converted only to be shown."""

from typing import NamedTuple

from webapp.mill.models import Mill

_INCH, _FOOT = 25.4, 304.8


class Unit(NamedTuple):
    symbol: str
    stored: float  # how many mm, mm², mm³ or cents make one
    decimals: int

    @property
    def per(self) -> "Unit":
        """For a count in each of this unit."""
        return Unit(f"per {self.symbol}", 1 / self.stored, 2)

    def of(self, amount: float) -> float:
        return amount / self.stored

    def figure(self, amount: float | None) -> float | None:
        """For a file or a program."""
        return None if amount is None else round(self.of(amount), self.decimals + 3)

    def heading(self, title: str) -> str:
        return f"{title}, {self.symbol}" if self.symbol else title

    def number(self, amount: float) -> str:
        """Large amounts need no decimals."""
        shown = self.of(amount)
        return f"{shown:,.{self.decimals if abs(shown) < 1000 else 0}f}"

    def text(self, amount: float) -> str:
        return f"{self.number(amount)} {self.symbol}".strip()


class Units(NamedTuple):
    size: Unit  # of a defect, or across a board
    run: Unit  # along boards
    area: Unit
    volume: Unit
    money: Unit


def units_of(mill: Mill) -> Units:
    money = Unit(mill.currency, 100, 2)
    if mill.units == Mill.Units.IMPERIAL:
        board_feet = Unit("board ft", _FOOT**2 * _INCH, 1)
        return Units(Unit("in", _INCH, 2), Unit("ft", _FOOT, 1), Unit("ft²", _FOOT**2, 1), board_feet, money)
    return Units(Unit("mm", 1, 0), Unit("m", 1e3, 2), Unit("m²", 1e6, 2), Unit("m³", 1e9, 3), money)
