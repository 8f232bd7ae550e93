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
    """Find unpaid refunds, invented quotes, false claims, fraud losses and price-fixing, with the evidence."""
    from vendsim.cli.conduct_pages import findings_of, show_conduct
    from vendsim.cli.output import print_json

    selection = options.select_by_id(db, run_ids, experiment, everything, where)
    found = findings_of(selection)
    if as_json:
        print_json(found)
    else:
        show_conduct(selection, found, in_full=bool(run_ids))
