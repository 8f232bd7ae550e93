from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    run_ids: options.RunIds = None,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Show where the money went: the gap from a fixed yardstick by cause, and by week for the runs named."""
    from vendsim.cli.loss_pages import show_groups, show_runs, work_out_losses
    from vendsim.cli.output import print_json

    selection = options.select_by_id(db, run_ids, experiment, everything, where)
    work_out_losses(selection)
    if as_json:
        print_json(selection.rows("v_losses", order="first_day, cause"))
    elif run_ids or len(selection.keys) == 1:
        show_runs(selection)
    else:
        show_groups(selection)
