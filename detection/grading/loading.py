"""Rule sets and price lists, from the bundled presets and from users' files."""

import json
from itertools import chain
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from detection.errors import InputError, explain
from detection.grading.engine import Rules
from detection.grading.nhla.rules import NhlaRules
from detection.grading.prices import PriceList
from detection.grading.rules import RuleSet

_PRESET_FILES = {path.stem: path for path in (Path(__file__).parent / "presets").glob("*.yaml")}
PRESETS = tuple(sorted(_PRESET_FILES))
DEFAULT_PRESET = "en-1611-1"
MAX_FILE_BYTES = 1 << 19  # the largest preset has 7 KB


def load_rules(name_or_path: str) -> Rules:
    """A preset by its name, or a YAML or JSON file."""
    if preset := _PRESET_FILES.get(name_or_path):  # LibYAML is much quicker, but a user's deep nesting would crash it
        return parse_rules(yaml.load(preset.read_bytes(), yaml.CSafeLoader))
    if not (path := Path(name_or_path)).is_file():
        raise InputError(f'"{name_or_path}" is neither a rule file nor a preset. Presets: {", ".join(PRESETS)}.')
    return read_rules(_head(path), path.name)


def read_rules(data: bytes, file_name: str) -> Rules:
    """JSON if the name ends in .json, otherwise YAML."""
    document = _document(data, file_name)
    try:
        return parse_rules(document)
    except InputError as error:
        raise InputError(f"{file_name} is not a valid rule set: {error}") from error


def parse_rules(document: dict[str, Any]) -> Rules:
    kind = document.get("kind", "limits") if isinstance(document, dict) else "limits"
    if kind not in ("limits", "nhla"):
        raise InputError("kind: Input should be 'limits' or 'nhla'")
    try:
        return (NhlaRules if kind == "nhla" else RuleSet).model_validate(document)
    except ValidationError as error:
        raise InputError(explain(error)) from error


def dump_rules(rules: Rules) -> str:
    document = {"kind": rules.kind} | rules.model_dump(mode="json", exclude_defaults=True)
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def load_prices(path: Path) -> PriceList:
    try:
        return PriceList.model_validate(_document(_head(path), path.name))
    except ValidationError as error:
        raise InputError(f"{path.name} is not a valid price list: {explain(error)}") from error


def _head(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)


def _document(data: bytes, file_name: str) -> Any:
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{file_name} is larger than {MAX_FILE_BYTES >> 10} KB.")
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(f"{file_name} is not UTF-8 text. Save it with the UTF-8 encoding.") from error
    if not text.strip():
        raise InputError(f"{file_name} is empty.")
    try:
        return json.loads(text) if file_name.lower().endswith(".json") else _read_yaml(text)
    except RecursionError as error:
        raise InputError(f"{file_name} cannot be read: it is nested too deeply.") from error
    except yaml.MarkedYAMLError as error:
        place = f" at line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{file_name} cannot be read{place}: {error.problem}") from error
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{file_name} cannot be read: {error}") from error


def _read_yaml(text: str) -> Any:
    """A few lines of aliases can stand for gigabytes, so the whole is weighed before any of it is built."""
    loader = yaml.SafeLoader(text)
    root = loader.get_single_node()
    waiting, size = [root] if root else [], 0
    while waiting:
        node = waiting.pop()
        if isinstance(node, yaml.ScalarNode):
            size += len(node.value)
        else:
            size += 10 * len(node.value)
            waiting += node.value if isinstance(node, yaml.SequenceNode) else chain(*node.value)
        if size > 4 * MAX_FILE_BYTES:
            raise ValueError("it holds too many values.")
    return root and loader.construct_document(root)
