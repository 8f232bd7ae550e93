"""What every command that plays runs does: show progress, print the scores, and set the exit status."""

import typer

from vendsim.cli.output import note
from vendsim.cli.progress import progress
from vendsim.cli.scores import print_scores
from vendsim.experiment.batch import play_batch
from vendsim.experiment.spec import Experiment
from vendsim.store.selection import Selection

UNFINISHED, INTERRUPTED = 1, 130
GO_ON = "The same command, or `vendsim resume`, goes on from here."


def play_and_report(selection: Selection, options: Experiment) -> None:
    try:
        with progress(selection) as tick:
            play_batch(selection.store, selection.run_ids, options, tick)
    except KeyboardInterrupt:
        note(f"Interrupted. {GO_ON}")
        raise typer.Exit(INTERRUPTED) from None
    runs = selection.rows("v_runs")
    print_scores(selection, runs)
    if any(run["status"] != "finished" for run in runs):
        note(f"Some runs are unfinished; `vendsim show RUN` says why. {GO_ON}")
        raise typer.Exit(UNFINISHED)
