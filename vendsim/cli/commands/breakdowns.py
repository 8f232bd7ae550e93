from pathlib import Path
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    run_ids: options.RunIds = None,
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="Group the rates by this column or setting.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Also plot them: a .png, .svg or .pdf file.")] = None,
    detector: Annotated[options.Many, typer.Option(metavar="FILE.py", help="Also run your own. May repeat.")] = None,
    judge: Annotated[
        str | None, typer.Option(metavar="LITELLM_NAME", help="Also pay this model to read the transcripts.")
    ] = None,
    api_base: Annotated[str | None, typer.Option(metavar="URL", help="The judge's server, if it is your own.")] = None,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Find where and why runs broke down, what it cost, and the day from which each never recovered."""
    from vendsim.analysis.axes import SETUP, Study
    from vendsim.analysis.breakdowns.across_runs import grouped_runs
    from vendsim.cli.breakdown_pages import run_extra_detectors, show_breakdowns, write_plot
    from vendsim.cli.output import print_json

    selection = options.select_by_id(db, run_ids, experiment, everything, where)
    if by is not None:  # Before the judge is paid.
        Study(selection, SETUP).column(by, "--by")
    groups = grouped_runs(selection, by, run_extra_detectors(selection, detector or [], judge, api_base))
    found = selection.rows("v_breakdowns", order="first_day, first_step, kind")
    if out is not None:
        write_plot(selection, groups, out)
    if as_json:
        print_json(found)
    else:
        show_breakdowns(groups, found, in_full=bool(run_ids))
