from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    text: Annotated[str, typer.Argument(help="Plain words, in any letter case.", show_default=False)],
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Find words in all messages and mail."""
    from vendsim.analysis.search import search
    from vendsim.cli.output import print_json, print_table, say

    hits = list(search(options.select(db, experiment, everything, where), text))
    if as_json:
        print_json(hits)
    elif hits:
        columns = [column for column in hits[0] if column != "operator" or any(hit[column] for hit in hits)]
        print_table(columns, ([hit[column] for column in columns] for hit in hits))
    else:
        say("Nothing was found.")
