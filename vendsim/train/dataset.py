"""From the flags of `train` to its recipe and dataset. Everything is checked here, before a model is loaded."""

from collections.abc import Mapping
from typing import Any

from vendsim.config import presets
from vendsim.config.document import Document, Origin
from vendsim.config.recipe import Recipe
from vendsim.core.errors import InputError
from vendsim.envs.questions import overlap
from vendsim.envs.questions.reading import read_records
from vendsim.envs.vending.presets import checked_scenario, scenario_hash
from vendsim.sandbox.choice import working_engine
from vendsim.train.episodes import Dataset, ShopSpec
from vendsim.train.passages import Passage, built_in_passages, reading_dataset

SHOP_DAYS = 7
TRAINING_SHOPS = 10_000
# Far from the seeds that people benchmark on, so that no model is trained on those.
FIRST_SEED = 1_000_000


def read_recipe(name: str, model: str | None, overrides: Mapping[str, Any]) -> Recipe:
    document = presets.read("recipes", name, Origin("--recipe"))
    for key, value in overrides.items():
        document = Document.of(tuple(key.split(".")), value, Origin("--set")).over(document)
    if model is not None:
        document = Document.of(("model",), model, Origin("--model")).over(document)
    return document.validate(Recipe)


def read_dataset(source: str | None, scenario: str | None, days: str | None, recipe: Recipe) -> Dataset:
    if source and scenario:
        raise InputError("Give a file of questions or --scenario, not both.")
    if days and not scenario:
        raise InputError("--days is the length of a shop episode, so it needs --scenario.")
    if recipe.sandbox or not scenario:
        working_engine()
    if scenario:
        return _shop_dataset(scenario, days or SHOP_DAYS, recipe)
    overlap.check_installed("train")
    passages = read_records(source, Passage, "train") if source else built_in_passages(recipe.seed)
    return reading_dataset(source or "The built-in dataset", passages, recipe)


def _shop_dataset(name: str, days: str | int, recipe: Recipe) -> Dataset:
    document = presets.read("scenarios", name, Origin("--scenario"))
    scenario = checked_scenario(Document.of(("max_days",), days, Origin("--days")).over(document))
    scenario.check_players(1)
    if scenario.supplier_model:
        raise InputError(f"--scenario: {name} sets supplier_model, but in training suppliers read mail by rule.")
    seeds = range(FIRST_SEED, FIRST_SEED + recipe.held_out + TRAINING_SHOPS)
    shops = [ShopSpec(scenario=scenario, seed=seed) for seed in seeds]
    return Dataset(
        training=shops[recipe.held_out :], held_out=shops[: recipe.held_out], fingerprint=scenario_hash(scenario)
    )
