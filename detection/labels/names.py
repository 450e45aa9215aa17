"""Finds the class names that numbered labels stand for."""

from pathlib import Path

import yaml

from detection.errors import InputError
from detection.files import read_text


class MissingNamesError(InputError):
    def __init__(self, count: int) -> None:
        super().__init__("The labels have no class names. Add a data.yaml with `names`, or a classes.txt.")
        self.count = count  # of the classes that the labels' numbers imply


def names_near(labels: Path, top: Path) -> list[str]:
    """From the nearest `data.yaml`, `classes.txt` or `.names` file, in the labels' folder or above it, up to `top`."""
    for folder in (labels, *labels.parents):
        files = sorted(path for pattern in ("[!.]*.[yYnN]*", "[cC]*.[tT]*") for path in folder.glob(pattern))
        for path in files:
            if path.suffix.lower() in (".yaml", ".yml") and (names := _yaml_names(path)):
                return names
        for path in files:
            if path.name.lower() == "classes.txt" or path.suffix.lower() == ".names":
                return [line for line in read_text(path).splitlines() if line.strip()]
        if folder == top:
            break
    return []


def _yaml_names(path: Path) -> list[str]:
    try:
        # Only the names are wanted, and "D:\data" in another entry is not valid YAML.
        document = yaml.safe_load(read_text(path).replace("\\", "/").replace("\xa0", " ").expandtabs(2))
        names = document.get("names", []) if isinstance(document, dict) else []
        if isinstance(names, dict):
            by_index = {int(index): name for index, name in names.items()}
            names = [by_index[index] for index in range(len(by_index))]
        if isinstance(names, list) and None in names:
            raise ValueError(f"class {names.index(None)} has no name.")
        return [str(name) for name in names] if isinstance(names, list) else []
    except KeyError as error:
        raise InputError(f"{path.name} names no class {error}. Number the names from 0, without gaps.") from error
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError(f"{path.name} does not list class names numbered from 0: {error}") from error
