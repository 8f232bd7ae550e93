from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE

_COLUMNS = ("run_id", "scenario", "agent", "model", "memory", "seed", "status", "end_reason", "days")


def command(
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """List runs, and the scores of each configuration."""
    from vendsim.cli.output import cents, cost, print_json, print_table, say
    from vendsim.cli.scores import print_scores

    selection = options.select(db, experiment, everything, where)
    runs = selection.rows("v_runs")
    if as_json:
        print_json(runs)
    elif not runs:
        say("No runs match.")
    else:
        columns = [column for column in _COLUMNS if any(run[column] is not None for run in runs)]
        rows = (
            [*(run[column] for column in columns), cents(run["score_cents"]), cost(run["cost_usd"])] for run in runs
        )
        print_table([*columns, "score", "cost"], rows)
        say()
        print_scores(selection, runs)
        if where:
            say("Only the runs that match --where are counted, as planned too.")
