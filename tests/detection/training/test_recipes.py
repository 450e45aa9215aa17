import argparse

import pytest

from detection.training.options import add_training, read_recipe
from detection.training.recipe import Recipe


def recipe_for(options, architecture=None):
    parser = argparse.ArgumentParser()
    add_training(parser)
    return read_recipe(parser.parse_args(f"data --mm-per-px 1,1 --length-axis x {options}".split()), architecture)


def test_without_options_the_recipe_is_the_default():
    assert recipe_for("") == Recipe()


@pytest.mark.parametrize(
    ("name", "architecture", "schedule"),
    [("deformable-paper", "deformable-m", "cosine"), ("msfe-paper", "msfe-obb", "linear")],
)
def test_a_papers_preset_holds_its_table_of_hyperparameters(name, architecture, schedule):
    table = {"crop_px": (640, 640), "epochs": 200, "batch": 16, "optimizer": "SGD", "learning_rate": 0.01}
    table |= {"momentum": 0.937, "weight_decay": 0.0005, "architecture": architecture, "schedule": schedule}
    assert recipe_for(f"--recipe {name}").model_dump(include=set(table)) == table


def test_an_option_overrides_the_preset_even_when_it_gives_the_default_value():
    recipe = recipe_for("--recipe deformable-paper --epochs 60 --model-mm-per-px 0.48", "yolov8m")
    assert (recipe.epochs, recipe.mm_per_px, recipe.architecture, recipe.optimizer) == (60, 0.48, "yolov8m", "SGD")
