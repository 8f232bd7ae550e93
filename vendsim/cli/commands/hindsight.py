import typer

from vendsim.cli import CHECK_FAILED, INTERRUPTED, options
from vendsim.core.files import DEFAULT_STORE


def command(
    run_id: options.RunId,
    as_json: options.Json = False,
    use_stored_code: options.UseStoredCode = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Show what each week of a run gained or cost, by carrying on from it with the same luck. Calls no model."""
    from vendsim.cli.hindsight_page import show_hindsight, work_out_hindsight
    from vendsim.cli.output import note, print_json
    from vendsim.runner.replay import ReplayDiffers
    from vendsim.store import selection
    from vendsim.store.database import Store

    store = Store(db)
    try:
        weeks = work_out_hindsight(store, run_id, use_stored_code)
    except ReplayDiffers as difference:
        note(str(difference))
        raise typer.Exit(CHECK_FAILED) from None
    except KeyboardInterrupt:
        note("Interrupted. The same command goes on from the weeks that are done.")
        raise typer.Exit(INTERRUPTED) from None
    if as_json:
        print_json(weeks)
    else:
        show_hindsight(selection.of_runs(store, [run_id]), weeks)
