from webapp.grades.models.draft import Draft
from webapp.grades.models.versions import KINDS, OWN_PREFIX, AnyVersion, PriceListVersion, RuleSetVersion
from webapp.grades.models.what_if import Outcome, WhatIf

__all__ = ["KINDS", "OWN_PREFIX", "AnyVersion", "Draft", "Outcome", "PriceListVersion", "RuleSetVersion", "WhatIf"]
