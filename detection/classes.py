"""The defect catalogue: each class's id, the mill's word for it, its colour and other people's names."""

import re
from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class DefectClass:
    id: str
    label: str
    colour: str
    aliases: tuple[str, ...] = ()
    knot: bool = False  # the ellipse inside its box; anything else runs along the grain and fills its box

    @property
    def title(self) -> str:
        return self.label.capitalize()


CATALOGUE = {
    entry.id: entry
    for entry in (
        DefectClass("live_knot", "live knot", "#009e73", ("sound knot", "intergrown knot"), knot=True),
        DefectClass("dead_knot", "dead knot", "#d55e00", ("dry knot", "death knot"), knot=True),
        DefectClass("knot_with_crack", "cracked knot", "#aa3377", ("knot with a crack",), knot=True),
        DefectClass("crack", "crack", "#0072b2", ("split", "split or shake", "check")),
        DefectClass("resin", "resin pocket", "#e69f00", ("pitch pocket",)),
        DefectClass("marrow", "pith", "#7a5230"),
        DefectClass("quartzity", "compression wood", "#6f7780"),
        DefectClass("missing_knot", "knot hole", "#332288", ("knot missing",), knot=True),
        DefectClass("blue_stain", "blue stain", "#56b4e9", ("sap stain",)),
        DefectClass("knot", "knot", "#999933", knot=True),
        DefectClass("edge_knot", "edge knot", "#222222", ("margin knot",), knot=True),
        DefectClass("small_knot", "small knot", "#a5b800", ("pin knot",), knot=True),
        DefectClass("wave", "wave", "#cc6677", ("wavy", "wavy defect")),
        DefectClass("encased_knot", "encased knot", "#8c6d31", knot=True),
        DefectClass("unsound_knot", "unsound knot", "#661100", ("rotten knot",), knot=True),
        DefectClass("loose_knot", "loose knot", "#6b4c9a", knot=True),
    )
}


def _plain(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.casefold()).strip("_")


_IDS = {
    _plain(name) + plural: entry.id
    for entry in CATALOGUE.values()
    for name in (entry.id, entry.label, *entry.aliases)
    for plural in ("", "s")
}


def class_id(name: str) -> str:
    """The id for any spelling of a class. A name outside the catalogue is a class of its own."""
    plain = _plain(name)
    return _IDS.get(plain, plain)


def describe(id: str) -> DefectClass:
    return CATALOGUE.get(id) or DefectClass(id, id.replace("_", " "), "#444444")


def in_usual_order(ids: Collection[str]) -> list[str]:
    """The catalogue's, and then the alphabet's."""
    return [id for id in dict.fromkeys([*CATALOGUE, *sorted(ids)]) if id in ids]
