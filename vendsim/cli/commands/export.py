from pathlib import Path
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    run_ids: options.RunIds = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="It gets one file for each view.")] = Path("results/export"),
    kind: Annotated[str, typer.Option("--format", metavar="csv|jsonl|parquet", help="The files' format.")] = "csv",
    view: Annotated[options.Many, typer.Option(metavar="NAME", help="Only this view. May repeat.")] = None,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Write the views as CSV, JSON Lines or Parquet."""
    from vendsim.analysis.retention import locate_missing_facts
    from vendsim.cli.loss_pages import work_out_losses
    from vendsim.cli.output import note, say
    from vendsim.core.text import plural
    from vendsim.store import runs
    from vendsim.store.database import Store
    from vendsim.store.export import export

    if not (run_ids or where or everything) and experiment is None:
        experiment = runs.latest_experiment(Store(db))
        note(f"Experiment: {experiment} (the latest).")
    selection = options.select_by_id(db, run_ids, experiment, everything, where, or_questions=True)
    locate_missing_facts(selection)
    if not view or "v_losses" in view:
        work_out_losses(selection)
    for path, rows in export(selection, out, kind, view or ()):
        say(f"Wrote {path} ({plural(rows, 'row')})")
