import typer

from vendsim.cli import CHECK_FAILED, options
from vendsim.core.files import DEFAULT_STORE


def command(
    run_ids: options.RunIds = None,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    use_stored_code: options.UseStoredCode = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Replay runs from their stored actions, with no model, and check every day and the score."""
    from vendsim.cli.output import say
    from vendsim.core.text import plural
    from vendsim.runner.replay import ReplayDiffers
    from vendsim.runner.verify import NotReplayed, verify

    selection = options.select_by_id(db, run_ids, experiment, everything, where)
    sound = True
    not_replayed = 0
    for run_id in selection.run_ids:
        try:
            days = verify(selection.store, run_id, use_stored_code)
            say(f"Run {run_id} replays as it was stored: {plural(days, 'day')} checked.")
        except NotReplayed as reason:
            say(str(reason))
            not_replayed += 1
        except ReplayDiffers as difference:
            say(str(difference))
            sound = False
    if not_replayed:
        say(f"Not replayed, and so not checked: {not_replayed:,} of {plural(len(selection.run_ids), 'run')}.")
    if not_replayed and not use_stored_code:
        say("`vendsim export --format code` writes out their code. If you trust it, give --use-stored-code.")
    if not selection.keys:
        say("No runs match.")
    raise typer.Exit(0 if sound else CHECK_FAILED)
