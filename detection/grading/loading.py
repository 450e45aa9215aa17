"""Rule sets from the bundled presets and from users' files."""

import json
from pathlib import Path

import yaml
from pydantic import ValidationError

from detection.errors import InputError, explain
from detection.files import read_text
from detection.grading.rules import RuleSet

_PRESET_FILES = {path.stem: path for path in (Path(__file__).parent / "presets").glob("*.yaml")}
PRESETS = tuple(sorted(_PRESET_FILES))
DEFAULT_PRESET = "en-1611-1"


def load_rules(name_or_path: str) -> RuleSet:
    """A preset by its name, or a YAML or JSON file."""
    path = _PRESET_FILES.get(name_or_path, Path(name_or_path))
    if not path.is_file():
        raise InputError(f'"{name_or_path}" is neither a rule file nor a preset. Presets: {", ".join(PRESETS)}.')
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path.name} is empty.")
    try:
        return RuleSet.model_validate(json.loads(text) if path.suffix.lower() == ".json" else yaml.safe_load(text))
    except ValidationError as error:
        raise InputError(f"{path.name} is not a valid rule set: {explain(error)}") from error
    except (ValueError, yaml.YAMLError) as error:
        raise InputError(f"{path.name} cannot be read: {error}") from error
