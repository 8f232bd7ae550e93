"""What every command that plays runs does: show progress, print the scores, and set the exit status."""

from collections.abc import Callable, Sequence

import typer

from vendsim.cli.conduct_pages import print_closing_conduct
from vendsim.cli.exits import INTERRUPTED, UNFINISHED
from vendsim.cli.output import note
from vendsim.cli.progress import progress, shop_lines
from vendsim.cli.scores import print_scores
from vendsim.config.experiment import Experiment
from vendsim.core.errors import Paused
from vendsim.runner.batch import run_batch
from vendsim.runner.processes import leave
from vendsim.runner.resume import Batch
from vendsim.runner.worker import has_stragglers
from vendsim.store.selection import Selection

GO_ON = "The same command, or `vendsim resume`, goes on from here."
AFTER_MENDING = (
    "If you change your agent's or memory's code, go on with `vendsim resume --accept-changed-code`: "
    "`vendsim run` would start every seed afresh."
)


def play_and_report(selection: Selection, options: Experiment) -> None:
    play_all_and_report(selection, [Batch(selection.run_ids, options)])


def play_all_and_report(selection: Selection, batches: Sequence[Batch]) -> None:
    play_batches(selection, batches, shop_lines)
    runs = selection.rows("v_runs")
    print_scores(selection, runs)
    print_closing_conduct(selection)
    if any(run["status"] != "finished" for run in runs):
        note(f"Some runs are unfinished; `vendsim show RUN` says why. {GO_ON}")
        if any(run["status"] == "failed" for run in runs):
            note(AFTER_MENDING)
        raise typer.Exit(UNFINISHED)


def play_batches(selection: Selection, batches: Sequence[Batch], lines: Callable[[Selection], list[str]]) -> None:
    try:
        with progress(selection, lines) as tick:
            for batch in batches:
                run_batch(selection.store, batch.run_ids, batch.options, tick, batch.budgeted)
    except Paused as pause:
        note(f"{pause}\nThe runs are paused, and all that was stored is safe. Mend that first. {GO_ON}")
        raise typer.Exit(UNFINISHED) from None
    except KeyboardInterrupt:
        note(f"Interrupted. {GO_ON}")
        if has_stragglers():
            leave(INTERRUPTED)
        raise typer.Exit(INTERRUPTED) from None
