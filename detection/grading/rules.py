"""The schema of a rule set: a table with a row for each criterion and a column for each grade."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from detection.classes import class_id
from detection.grading.limits import Cell, Form

KnotType = Literal["sound", "dead", "encased", "unsound", "loose"]
OtherType = Literal[
    "crack", "resin", "bark", "pith", "compression_wood", "wane", "stain", "rot", "insects", "sapwood", "other"
]
DefectType = Literal[KnotType, OtherType]
KnotSize = Literal["mean", "long", "across"]
Measure = Literal["size", "width", "each_length", "end_split", "count", "total", "length", "area"]

Name = Annotated[str, Field(min_length=1, max_length=200)]
_Millimetres = Annotated[float, Field(ge=0, le=100_000)]

_MM_OR_SHARE: tuple[set[Form], str] = ({"mm", "share"}, 'mm, a share or both, such as "10% + 20 mm"')
CELL_FORMS: dict[Measure, tuple[set[Form], str]] = {
    "size": _MM_OR_SHARE,
    "width": _MM_OR_SHARE,
    "each_length": ({"mm"}, 'mm, such as "15 mm"'),
    "end_split": _MM_OR_SHARE,
    "length": _MM_OR_SHARE,
    "count": ({"count"}, 'a whole number, such as "4"'),
    "total": ({"mm"}, 'mm, such as "100 mm"'),
    "area": ({"share"}, 'a share, such as "10%"'),
}


class Strict(BaseModel):
    # A misspelt key must not silently loosen a rule. YAML reads grade 1 as a number.
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)


class SmallKnots(Strict):
    """The knots that a count leaves out."""

    types: list[KnotType] = Field(min_length=1)
    up_to_mm: _Millimetres | None = None
    under_percent_of_limit: float | None = Field(None, gt=0, le=100)  # of the knot's size limit in the grade tried
    unconfirmed: bool = False

    @model_validator(mode="after")
    def _has_one_threshold(self) -> Self:
        if (self.up_to_mm is None) == (self.under_percent_of_limit is None):
            raise ValueError("give either up_to_mm or under_percent_of_limit")
        return self


class Criterion(Strict):
    id: Name
    label: Name
    measure: Measure
    types: list[DefectType] = Field(min_length=1)
    sides: Literal["faces", "edges"] = "faces"
    thickness_from_mm: _Millimetres | None = None
    thickness_under_mm: _Millimetres | None = None
    ignore: SmallKnots | None = None
    limits: list[Cell]  # one for each grade, best first
    note: str = ""

    @model_validator(mode="after")
    def _fits_its_measure(self) -> Self:
        forms, example = CELL_FORMS[self.measure]
        for limit in self.limits:
            if not limit.forms <= forms | {"any", "none"}:
                raise ValueError(f'{self.id} has the limit "{limit.text}", but its measure takes {example}')
        if self.ignore and self.measure != "count":
            raise ValueError(f"{self.id} is not a count, so it cannot ignore small knots")
        if self.thickness_under_mm is not None and self.thickness_under_mm <= (self.thickness_from_mm or 0):
            raise ValueError(f"{self.id} applies to no thickness")
        refuse_repeats(f"{self.id} has the type", self.types)
        return self

    def applies_to(self, thickness_mm: float) -> bool:
        return (self.thickness_from_mm or 0) <= thickness_mm < (self.thickness_under_mm or float("inf"))

    @property
    def needs_thickness(self) -> bool:
        if self.thickness_from_mm is not None or self.thickness_under_mm is not None:
            return True
        if self.sides == "faces" or self.measure == "length":
            return False
        if self.measure == "area" or (self.ignore and self.ignore.under_percent_of_limit):
            return True
        return any(limit.share for limit in self.limits)


class BaseRules(Strict):
    """What every kind of rule set has."""

    kind: str
    name: Name
    title: Name
    source: str = ""
    grades: list[Name] = Field(min_length=1, max_length=50)  # best first
    classes: Mapping[str, str]

    @field_validator("classes")
    @classmethod
    def _by_class_id(cls, classes: dict[str, str]) -> dict[str, str]:
        refuse_repeats("the rule set has the class", map(class_id, classes))
        return {class_id(name): defect_type for name, defect_type in classes.items()}

    @field_validator("grades")
    @classmethod
    def _each_grade_once(cls, grades: list[str]) -> list[str]:
        refuse_repeats("the rule set has the grade", grades)
        return grades


class RuleSet(BaseRules):
    kind: Literal["limits"] = "limits"
    classes: dict[str, Literal[DefectType, "ignored"]] = Field(min_length=1)
    knot_size: KnotSize
    combine_sides: Literal["worse_face", "back_one_grade_lower", "visible_face", "better_face"] = "worse_face"
    end_zone_mm: _Millimetres = 10  # a detected box seldom stops exactly at the end of the wood
    unconfirmed: list[Literal["knot_size", "combine_sides", "classes"]] = []
    criteria: list[Criterion] = Field(min_length=1, max_length=200)

    @model_validator(mode="after")
    def _is_a_full_table(self) -> Self:
        refuse_repeats("the rule set has the criterion", (criterion.id for criterion in self.criteria))
        for criterion in self.criteria:
            if len(criterion.limits) != len(self.grades):
                raise ValueError(f"{criterion.id} has {len(criterion.limits)} limits for {len(self.grades)} grades")
        return self


def refuse_repeats(subject: str, names: Iterable[str]) -> None:
    for name, times in Counter(names).items():
        if times > 1:
            raise ValueError(f'{subject} "{name}" more than once')
