from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE

if TYPE_CHECKING:
    from vendsim.store.merge import Merged


def command(
    locations: Annotated[
        list[str], typer.Argument(metavar="FILE_OR_STORE...", help="They are only read.", show_default=False)
    ],
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Add the runs of bundles or other stores to yours. It is safe to repeat or interrupt."""
    from contextlib import ExitStack, closing

    from vendsim.store.database import Store
    from vendsim.store.merge import merge

    with ExitStack() as stack:
        # All are opened first, so that one which is damaged stops the command before anything is added.
        sources = [stack.enter_context(closing(Store(location, untouched=True))) for location in locations]
        target = stack.enter_context(closing(Store(db, create=True)))
        for source in sources:
            _report(source.location, list(merge(source, target)))


def _report(source: str, merged: Sequence["Merged"]) -> None:
    from vendsim.cli.output import say
    from vendsim.core.text import plural, some_ids

    def with_outcome(*outcomes: str) -> list["Merged"]:
        return [run for run in merged if run.outcome in outcomes]

    def our_ids(runs: Sequence["Merged"]) -> str:
        return some_ids([run.our_id for run in runs])

    added = with_outcome("added", "new repeat")
    say(f"{source}: {plural(len(added), 'run')} added, {len(merged) - len(added):,} already in the store.")
    for experiment in dict.fromkeys(run.experiment for run in added):
        say(f"  In the experiment {experiment}: run {our_ids([run for run in added if run.experiment == experiment])}.")
    if repeats := with_outcome("new repeat"):
        say(f"  Added as a new repeat, as your own run of that seed and settings went differently: {our_ids(repeats)}.")
    if advanced := with_outcome("advanced"):
        say(f"  Brought up to date, as its copy had gone further than yours: run {our_ids(advanced)}.")
    if unfinished := [run for run in added if not run.is_finished]:
        say(f"  Unfinished: run {our_ids(unfinished)}. `vendsim resume` would go on with no --budget or --api-base.")
