from typing import Annotated, Any

import typer

from vendsim.cli import options
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE

Players = Annotated[
    list[str] | None,
    typer.Option(metavar="AGENT[=MODEL]", help="An agent, such as steady or default=openai/gpt-5. Give 2 to 5."),
]


@options.with_flags("scenario", *options.MATRIX, *options.ENGINE, *options.LIMITS)
def command(
    file: options.ExperimentFile = None,
    player: Players = None,
    *,
    dry_run: options.DryRun = False,
    gap: options.Gap = None,
    db: options.Db = DEFAULT_STORE,
    **flags: Any,
) -> None:
    """Run a match of 2 to 5 agents at one location, each with its own machine. Their order rotates over seeds."""
    from vendsim.cli.running import start

    request = options.request_from(file, player=player, **flags)
    if not request.experiment.player:
        raise InputError("--player: give 2 to 5 players, such as --player steady --player default=openai/gpt-5.")
    start(request, db, dry_run, gap or ())
