from typing import Annotated, Any

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


@options.with_flags(*options.ONE_RUN)
def command(
    agent: Annotated[str, typer.Option(metavar="NAME", help="What to call you in tables.")] = "human",
    *,
    db: options.Db = DEFAULT_STORE,
    **flags: Any,
) -> None:
    """Run the shop yourself, in the terminal. The same command resumes where you stopped."""
    from vendsim.adapters.terminal import Terminal
    from vendsim.cli.output import note, say
    from vendsim.envs.vending.hosting import hosting

    request = options.request_from(**flags)
    with hosting(db, request, agent) as env:
        Terminal(env, say).play()
        note(f"Stored as run {env.run_id}.")
