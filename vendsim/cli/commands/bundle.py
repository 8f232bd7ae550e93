from pathlib import Path
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE, user_path


def command(
    run_ids: options.RunIds = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The bundle.")] = Path("results/bundle.zip"),
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Write runs, their settings and your code as one file to share, with no key or local path."""
    from vendsim.cli.output import note, say
    from vendsim.core.text import plural, some_ids
    from vendsim.store.bundle import with_parents, without_code, write_bundle

    selection = options.select_with_questions(db, run_ids, experiment, everything, where)
    if not selection.keys:
        raise InputError("No runs match, so no bundle was written.")
    store = selection.store
    chosen = with_parents(store, selection.run_ids)
    if parents := sorted(set(chosen) - set(selection.run_ids)):
        note(f"Run {some_ids(parents)} is included too, as the parent of a fork.")
    if lacking := without_code(store, chosen):
        note(f"The code of run {some_ids(lacking)} is not in the store. Its `run` command stores it, if given again.")
    path = user_path(out)
    write_bundle(store, chosen, path)
    say(f"Wrote {plural(len(chosen), 'run')} to {out} ({path.stat().st_size / 1e6:,.2f} MB).")
    say(f"Any command that reads takes it as a store, such as: vendsim verify --all --db {out}")
