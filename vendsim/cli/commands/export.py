from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vendsim.cli import options
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE

if TYPE_CHECKING:
    from vendsim.store.selection import Selection

_FORMAT_HELP = "csv, jsonl or parquet: a file for each view. chat or atif: a transcript for each run. code: its code."


def command(
    run_ids: options.RunIds = None,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the files.")] = Path("results/export"),
    kind: Annotated[str, typer.Option("--format", metavar="FORMAT", help=_FORMAT_HELP)] = "csv",
    view: Annotated[options.Many, typer.Option(metavar="NAME", help="Only this view. May repeat.")] = None,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Write the views as tables, or whole transcripts for fine-tuning and other tools."""
    from vendsim.report.run_files import FORMATS
    from vendsim.store.export import WRITERS, check_choices

    check_choices("--format", [kind], [*WRITERS, *FORMATS])
    if view and kind in FORMATS:
        raise InputError(f"--view: --format {kind} writes runs, not views. Leave one of the two out.")
    selection = options.select_with_questions(db, run_ids, experiment, everything, where)
    if kind in FORMATS:
        _export_runs(selection, out, kind)
    else:
        _export_views(selection, out, kind, view or [])


def _export_views(selection: "Selection", out: Path, kind: str, views: list[str]) -> None:
    from vendsim.analysis.retention import locate_missing_facts
    from vendsim.cli.loss_pages import work_out_losses
    from vendsim.cli.output import say
    from vendsim.core.text import plural
    from vendsim.store.export import export

    locate_missing_facts(selection)
    if not views or "v_losses" in views:
        work_out_losses(selection)
    for path, rows in export(selection, out, kind, views):
        say(f"Wrote {path} ({plural(rows, 'row')})")


def _export_runs(selection: "Selection", out: Path, kind: str) -> None:
    from vendsim.cli.output import note, say
    from vendsim.core.text import some_ids
    from vendsim.report.run_files import export_run

    left_out = []
    for run_id in selection.run_ids:
        paths = export_run(selection.store, run_id, out, kind)
        for path in paths:
            say(f"Wrote {path} (run {run_id})")
        if not paths:
            left_out.append(run_id)
    if left_out:
        note(f"No {'code' if kind == 'code' else 'step'} is stored for run {some_ids(left_out)}.")
    if not selection.keys:
        say("No runs match.")
