from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.defaults import DEFAULT_STORE


def command(
    run_id: options.RunId,
    day: Annotated[int | None, typer.Option(metavar="D", help="This day's transcript, mail and close.")] = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Show how a run went, or all that happened on one of its days."""
    from vendsim.cli.run_pages import show_day, show_run
    from vendsim.store import runs, selection
    from vendsim.store.database import Store

    store = Store(db)
    runs.load(store, run_id)
    run = selection.of_runs(store, [run_id])
    if day is None:
        show_run(run, as_json)
    else:
        show_day(run, day, as_json)
