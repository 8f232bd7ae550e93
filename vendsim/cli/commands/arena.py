from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.defaults import DEFAULT_STORE
from vendsim.core.errors import InputError

Players = Annotated[
    list[str] | None,
    typer.Option(metavar="AGENT[=MODEL]", help="A seat, such as steady or default=openai/gpt-5. Give 2 to 5."),
]


def command(
    file: options.ExperimentFile = None,
    player: Players = None,
    scenario: options.Scenarios = None,
    memory: options.Memories = None,
    context: options.Contexts = None,
    seeds: options.Seeds = None,
    seed: options.Seed = None,
    repeats: options.Repeats = None,
    days: options.Days = None,
    overrides: options.Set = None,
    name: options.Name = None,
    api_base: options.ApiBase = None,
    concurrency: options.Concurrency = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    budget: options.Budget = None,
    token_budget: options.TokenBudget = None,
    timeout: options.Timeout = None,
    dry_run: options.DryRun = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Seat 2 to 5 rivals at one location, each with its own machine. Seats rotate over seeds."""
    from vendsim.cli.starting import start

    axes = {"player": player, "scenario": scenario, "memory": memory, "context": context, "days": days}
    draws = {"name": name, "seeds": seeds, "seed": seed, "repeats": repeats}
    engine = {"api_base": api_base, "concurrency": concurrency, "workers": workers, "scheduler": scheduler}
    limits = {"budget": budget, "token_budget": token_budget, "timeout": timeout}
    request = options.request_from(file, overrides, **axes, **draws, **engine, **limits)
    if not request.experiment.player:
        raise InputError("--player: give 2 to 5 players, such as --player steady --player default=openai/gpt-5.")
    start(request, db, dry_run)
