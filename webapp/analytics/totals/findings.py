"""A board's defects as one short text that a database can search: "|crack s7 a0 p9 blamed |resin s2 a0 p3 ".

Each class has a word for every bin of every defect, and the two below where they apply.
"""

import re
from collections import Counter
from urllib.parse import quote, unquote

BLAMED = "blamed"  # the board's reason names a defect of this class
LOSING = "losing"  # the board has lost value to it


def write(words_by_class: dict[str, list[str]]) -> str:
    return "".join(f"{opening(name)}{' '.join(words)} " for name, words in sorted(words_by_class.items()))


def read(text: str) -> dict[str, Counter[str]]:
    return {unquote(name): Counter(words) for name, *words in map(str.split, text.split("|")[1:])}


def opening(defect_class: str) -> str:
    return f"|{quote(defect_class)} "


def pattern(defect_class: str, word: str) -> str:
    return f"{re.escape(opening(defect_class))}([^|]* )?{word} "
