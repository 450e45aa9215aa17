"""Keeps the database's rule sets in step with the presets that ship."""

from detection.grading import DEFAULT_PRESET, PRESETS, load_rules
from webapp.grades.models import RuleSetVersion


def store_presets() -> None:
    for name in PRESETS:
        definition = load_rules(name).model_dump(mode="json")
        latest = RuleSetVersion.objects.filter(name=name).first()
        if latest is None or latest.definition != definition:
            RuleSetVersion.objects.create(name=name, version=latest.version + 1 if latest else 1, definition=definition)


def default_rule_set() -> RuleSetVersion:
    return RuleSetVersion.objects.filter(name=DEFAULT_PRESET).latest("version")
