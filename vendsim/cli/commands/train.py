from pathlib import Path
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE

DEFAULT_OUT = Path("results/training")


def command(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[FILE]", help="Passages, or records as `tasks` takes. Default: built in."),
    ] = None,
    scenario: Annotated[str | None, options.option("NAME|FILE", "Train on this shop, in place of questions.")] = None,
    days: Annotated[str | None, options.option("N", "The length of a shop episode. Default: 7.")] = None,
    recipe: Annotated[
        str | None, options.option("cpu|cpu-shop|paper|FILE", "Default: cpu, or for a shop, cpu-shop.")
    ] = None,
    model: Annotated[str | None, options.option("HUB_NAME|FOLDER", "In place of the recipe's.")] = None,
    overrides: Annotated[
        options.Many, options.option("KEY=VALUE", "Change the recipe, as in steps=20.", "--set")
    ] = None,
    out: Annotated[
        Path, options.option("DIR", "For checkpoints and the model. Default: results/training.")
    ] = DEFAULT_OUT,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Train a model by reinforcement, in the sandbox or the shop. Run the same command again to resume."""
    from vendsim.core.errors import require
    from vendsim.train.dataset import read_dataset, read_recipe

    changes = {key: values[-1] for key, values in options.assignments_in(overrides).items()}
    chosen = read_recipe(recipe or ("cpu-shop" if scenario else "cpu"), model, changes)
    dataset = read_dataset(source, scenario, days, chosen)
    for module in ("torch", "peft", "trl"):
        require(module, "train")
    from vendsim.cli.training import train_and_report

    train_and_report(chosen, dataset, out, db, as_json)
