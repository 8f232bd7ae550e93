import typer

from vendsim.cli import CHECK_FAILED, options
from vendsim.core.files import DEFAULT_STORE


def command(
    run_ids: options.RunIds = None,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Replay runs from their stored actions, with no model, and check every day and the score."""
    from vendsim.cli.output import say
    from vendsim.core.text import plural
    from vendsim.runner.replay import ReplayDiffers, verify

    selection = options.select_by_id(db, run_ids, experiment, everything, where)
    sound = True
    for run_id in selection.run_ids:
        try:
            say(f"Run {run_id} replays as it was stored: {plural(verify(selection.store, run_id), 'day')} checked.")
        except ReplayDiffers as difference:
            say(str(difference))
            sound = False
    if not selection.keys:
        say("No runs match.")
    raise typer.Exit(0 if sound else CHECK_FAILED)
