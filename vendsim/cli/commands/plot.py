from pathlib import Path
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    out: Annotated[Path | None, options.option("FILE", "A .png, .svg or .pdf. Default: results/KIND.png.")] = None,
    kind: Annotated[str, typer.Option(metavar="net-worth|retention", help="What to plot.")] = "net-worth",
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Plot net worth over days, or the share of commitments kept by lag."""
    from vendsim.cli.output import say
    from vendsim.report.kinds import plot
    from vendsim.report.plot import check_format, save

    out = out or Path(f"results/{kind}.png")
    check_format(out)
    save(plot(options.select(db, experiment, everything, where), kind), out)
    say(f"Wrote {out}")
