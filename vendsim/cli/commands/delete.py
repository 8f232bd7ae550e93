import sys
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.defaults import DEFAULT_STORE
from vendsim.core.errors import InputError
from vendsim.core.text import plural


def command(
    run_ids: Annotated[list[int] | None, typer.Argument(metavar="[RUN]...", show_default=False)] = None,
    experiment: Annotated[str | None, typer.Option(metavar="NAME", help="All its runs.")] = None,
    everything: options.All = False,
    where: options.Where = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")] = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Delete runs for good. It asks first, unless you name them by id."""
    from vendsim.cli.output import say
    from vendsim.store import runs
    from vendsim.store.database import Store

    if bool(run_ids) == bool(experiment or everything or where):
        raise InputError("Say what to delete: either run ids, or --experiment, --where or --all.")
    if run_ids:
        store = Store(db)
        chosen = [runs.load(store, run_id).run["run_id"] for run_id in dict.fromkeys(run_ids)]
    else:
        selection = options.select(db, experiment, everything, where)
        store, chosen = selection.store, selection.run_ids
        if chosen and not yes:
            _confirm(plural(len(chosen), "run"))
    runs.remove(store, chosen)
    say(f"Deleted {plural(len(chosen), 'run')}.")


def _confirm(what: str) -> None:
    if not sys.stdin.isatty():
        raise InputError(f"This would delete {what}. Add --yes to go ahead.")
    typer.confirm(f"Delete {what}?", abort=True)
