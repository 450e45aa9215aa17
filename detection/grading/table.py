"""Any rule set as a table of text, for an editor that knows nothing of the kinds."""

from types import ModuleType

from detection.classes import class_id
from detection.errors import InputError
from detection.grading import limit_table
from detection.grading.engine import Rules
from detection.grading.loading import parse_rules
from detection.grading.nhla import table as nhla_table
from detection.grading.table_parts import Option, Row, TableError

MAX_CELL_CHARACTERS = 200


def _view(rules: Rules) -> ModuleType:
    return limit_table if rules.kind == "limits" else nhla_table


def table_of(rules: Rules) -> list[Row]:
    return _view(rules).rows(rules)


def table_columns(rules: Rules) -> list[str]:
    return list(rules.grades)


def type_choices(rules: Rules) -> list[tuple[str, str]]:
    """What a detected class can count as, with labels."""
    return list(_view(rules).TYPES.items())


def options_of(rules: Rules) -> list[Option]:
    unconfirmed: list[str] = list(rules.unconfirmed)
    return [
        Option(id, label + " (unconfirmed)" * (id in unconfirmed), list(choices.items()), getattr(rules, id))
        for id, (label, choices) in _view(rules).OPTIONS.items()
    ]


def edited(
    rules: Rules,
    *,
    name: str | None = None,
    title: str | None = None,
    cells: dict[str, list[str]] | None = None,
    classes: dict[str, str] | None = None,
    options: dict[str, str] | None = None,
) -> Rules:
    """A copy with these changes; rows, classes and options that are not named stay. Faulty cells raise TableError."""
    view, cells, options = _view(rules), cells or {}, options or {}
    rows = table_of(rules)
    if unknown := (cells.keys() - {row.id for row in rows}) | (options.keys() - view.OPTIONS.keys()):
        raise InputError(f'These rules have no row or option "{min(unknown)}".')
    document = rules.model_dump(mode="json")
    errors: dict[tuple[str, int], str] = {}
    for position, row in enumerate(rows):
        if (typed := cells.get(row.id, row.cells)) == row.cells:
            continue
        if len(typed) != len(row.cells):
            raise InputError(f'"{row.label}" needs {len(row.cells)} cells, one for each grade.')
        if any(len(cell) > MAX_CELL_CHARACTERS for cell in typed):
            raise InputError(f'"{row.label}" has a cell of more than {MAX_CELL_CHARACTERS} characters.')
        try:
            view.store_row(document, rules, position, typed)
        except TableError as error:
            errors |= error.errors
    if errors:
        raise TableError(errors)
    document["classes"] |= {class_id(detected): counts_as for detected, counts_as in (classes or {}).items()}
    # A choice that the mill has made is no longer the preset's guess.
    chosen = {id for id, value in options.items() if value != document[id]}
    document["unconfirmed"] = [id for id in rules.unconfirmed if id not in chosen]
    names = {key: value for key, value in {"name": name, "title": title}.items() if value is not None}
    return parse_rules(document | names | options)
