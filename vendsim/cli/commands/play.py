from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.defaults import DEFAULT_STORE


def command(
    agent: Annotated[str, typer.Option(metavar="NAME", help="What to call you in tables.")] = "human",
    scenario: options.Scenarios = None,
    seed: options.Seed = None,
    days: options.Days = None,
    overrides: options.Set = None,
    name: options.Name = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Run the shop yourself, in the terminal. The same command goes on where you stopped."""
    from vendsim.adapters.terminal import Terminal
    from vendsim.cli.output import note, say
    from vendsim.experiment.playing.hosting import hosting

    request = options.request_from(None, overrides, scenario=scenario, seed=seed, days=days, name=name)
    with hosting(db, request, agent) as env:
        Terminal(env, say).play()
        note(f"Stored as run {env.run_id}.")
