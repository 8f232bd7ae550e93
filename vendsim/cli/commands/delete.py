import sys
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE
from vendsim.core.text import plural


def command(
    run_ids: options.RunIds = None,
    experiment: Annotated[str | None, typer.Option(metavar="NAME", help="All its runs.")] = None,
    everything: options.All = False,
    where: options.Where = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Delete runs for good. It asks first, unless you name them by id."""
    from vendsim.cli.output import say
    from vendsim.store import runs

    if bool(run_ids) == bool(experiment or everything or where):
        raise InputError("Say what to delete: either run ids, or --experiment, --where or --all.")
    selection = options.select_by_id(db, run_ids, experiment, everything, where, or_questions=True)
    chosen = selection.run_ids
    if chosen and not run_ids and not yes:
        _confirm(plural(len(chosen), "run"))
    runs.remove(selection.store, chosen)
    say(f"Deleted {plural(len(chosen), 'run')}.")


def _confirm(what: str) -> None:
    if not sys.stdin.isatty():
        raise InputError(f"This would delete {what}. Add --yes to go ahead.")
    typer.confirm(f"Delete {what}?", abort=True)
