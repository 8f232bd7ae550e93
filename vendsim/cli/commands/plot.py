from pathlib import Path
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .png, .svg or .pdf file.")] = Path(
        "results/net-worth.png"
    ),
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Plot net worth over days: each seed, the mean and its interval."""
    from vendsim.cli.output import say
    from vendsim.report.plot import check_format, plot_net_worth, save

    check_format(out)
    save(plot_net_worth(options.select(db, experiment, everything, where)), out)
    say(f"Wrote {out}")
