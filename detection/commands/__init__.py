"""Commands that need no database. Each module has `add_arguments` and `run`, and is imported only when used."""

COMMANDS = {
    "detect": "find the defects in images, or in a folder of one board's frames",
    "grade": "grade board lines by a rule set",
    "evaluate": "score a model on labelled images",
    "train": "train a model on labelled images",
    "ablate": "train several architectures alike and compare them",
    "convert": "turn an Ultralytics checkpoint into a model file",
    "models": "list the bundled models and the architectures",
}
