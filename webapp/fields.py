"""Form fields that several apps share."""

import re
from typing import Any

from django import forms


class Measure(forms.FloatField):
    """Takes a decimal point or a decimal comma, and refuses a comma that might separate thousands."""

    def __init__(self, label: str, least: float, most: float, help_text: str = "", *, required: bool = False) -> None:
        self.has_thousands = most > 1000
        widget = forms.TextInput({"inputmode": "decimal"})
        super().__init__(
            label=label, min_value=least, max_value=most, required=required, widget=widget, help_text=help_text
        )

    def to_python(self, value: Any) -> Any:
        text = "".join(str(value or "").lower().removesuffix("mm").split())
        if re.fullmatch(r"[1-9]\d?[.,]\d{3}", text) and self.has_thousands:
            raise forms.ValidationError(f"Write {text} without a thousands separator, or with fewer decimals.")
        return super().to_python(text.replace(",", "."))
