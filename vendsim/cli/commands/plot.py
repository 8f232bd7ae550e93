from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.cli.options import Many, option
from vendsim.core.files import DEFAULT_STORE

_look = partial(option, panel="How it looks")


def command(
    out: Annotated[Path | None, option("FILE", "A .png, .svg or .pdf. Default: results/KIND.png.")] = None,
    kind: Annotated[str, typer.Option(metavar="net-worth|cost|retention|losses", help="What to plot.")] = "net-worth",
    by: Annotated[Many, option("COLUMN", "An arm for each value. May repeat. Default: each axis that varies.")] = None,
    facet: Annotated[str | None, option("COLUMN", "A panel for each value.")] = None,
    size: Annotated[str | None, _look("WIDTHxHEIGHT", "In inches, such as 6.5x4.")] = None,
    title: Annotated[str | None, _look("TEXT", 'With "", no title and no key.', "--title")] = None,
    xlabel: Annotated[str | None, _look("TEXT", "Under the horizontal axis.")] = None,
    ylabel: Annotated[str | None, _look("TEXT", "Beside the vertical axis.")] = None,
    label: Annotated[Many, _look("OLD=NEW", "Rename a value, a column or an arm. May repeat.")] = None,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Plot net worth over days, score against cost, the share of commitments kept by lag, or losses by cause."""
    from vendsim.cli.output import say
    from vendsim.report.kinds import plot
    from vendsim.report.plot import check_format, save
    from vendsim.report.sheet import Look, read_size

    out = out or Path(f"results/{kind}.png")
    check_format(out)
    look = Look(size=read_size(size), title=title, xlabel=xlabel, ylabel=ylabel)
    labels = options.new_names_in(label)
    save(plot(options.select(db, experiment, everything, where), kind, by or (), facet, labels, look), out)
    say(f"Wrote {out}")
