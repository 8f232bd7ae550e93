from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    by: Annotated[str, typer.Option(metavar="COLUMN", help="A column of v_runs, such as model or memory.")] = "agent",
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Compare groups of runs, paired by seed, and say whether they really differ."""
    from vendsim.analysis.comparison import compare
    from vendsim.cli.comparison import print_comparison
    from vendsim.cli.output import note, print_json

    comparison = compare(options.select(db, experiment, everything, where), by)
    if not as_json:
        print_comparison(comparison)
        return
    print_json(comparison.groups)
    for caveat in comparison.caveats:
        note(f"Note: {caveat}")
