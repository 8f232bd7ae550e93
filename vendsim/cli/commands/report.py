from pathlib import Path
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE

PAGES_A_NOTE = 100


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or that of an earlier report.")] = Path(
        "results/report"
    ),
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Write the pages of `view` as a folder to share. They open from disk and load nothing from the network."""
    from vendsim.cli.output import note, say
    from vendsim.core.text import plural
    from vendsim.report.viewer.files import write_report

    selection = options.select(db, experiment, everything, where)
    for written, _ in enumerate(write_report(selection, out), 1):
        if written % PAGES_A_NOTE == 0:
            note(f"{written:,} of {len(selection.keys):,} pages written")
    say(f"Wrote {plural(len(selection.run_ids), 'run')}. Open {out / 'index.html'} in a browser.")
