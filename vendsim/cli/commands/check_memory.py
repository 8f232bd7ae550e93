from typing import Annotated

import typer

from vendsim.cli import CHECK_FAILED, options
from vendsim.core.files import DEFAULT_STORE


def command(
    memory: Annotated[str, typer.Argument(metavar="SPEC", help="Such as handover.py:Handover.", show_default=False)],
    as_json: options.Json = False,
    db: options.UnusedDb = DEFAULT_STORE,
) -> None:
    """Try a memory of your own in a short run that costs nothing, and check that it survives a resume."""
    from vendsim.cli.output import print_json, say
    from vendsim.studies.memory_check import check_memory

    checks = check_memory(memory)
    if as_json:
        print_json(check._asdict() for check in checks)
    else:
        say("\n".join(f"FAILED  {name}: {problem}" if problem else f"ok      {name}" for name, problem in checks))
    if any(check.problem for check in checks):
        raise typer.Exit(CHECK_FAILED)
