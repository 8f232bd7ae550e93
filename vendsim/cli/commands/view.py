from contextlib import suppress
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, metavar="N", help="Default: 8642, or any free port if it is taken.")
    ] = None,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Browse runs, their breakdowns and their transcripts, live while a batch runs. Listens on loopback only."""
    from vendsim.report.viewer.live import LivePages
    from vendsim.report.viewer.server import listen

    choose = options.chooser(db, experiment, everything or experiment is None, where)
    choose()  # A bad flag is told here, not in the browser.
    pages = LivePages(choose, by_experiment=experiment is None and not everything)
    with listen(pages, port) as viewer, suppress(KeyboardInterrupt):
        print(f"Open {viewer.url} in a browser. Ctrl-C stops the viewer.", flush=True)
        viewer.serve_forever()
