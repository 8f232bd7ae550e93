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
    """Show what was remembered: the share of commitments kept, by kind and lag, or each one of the runs named."""
    from vendsim.analysis.retention import commitments_of, locate_missing_facts, retention
    from vendsim.cli.output import print_json
    from vendsim.cli.retention_pages import show_commitments, show_retention

    selection = options.select_by_id(db, run_ids, experiment, everything, where)
    locate_missing_facts(selection)
    if as_json:
        print_json(commitments_of(selection) if run_ids else retention(selection))
        return
    if run_ids:
        show_commitments(selection)
    show_retention(retention(selection))
