from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE

_SETTINGS = ("run_id", "scenario", "agent", "model", "memory")
_PROGRESS = ("seed", "status", "end_reason", "days")


def command(
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """List runs, and the scores of each configuration."""
    from vendsim.analysis.axes import Study, as_columns
    from vendsim.analysis.labels import Labels
    from vendsim.cli.output import cents, cost, print_json, print_table, say
    from vendsim.cli.scores import print_scores

    selection = options.select(db, experiment, everything, where)
    study = Study(selection)
    runs = study.runs
    axes = [column for column in as_columns(study.axes(runs)) if column not in _SETTINGS]
    if as_json:
        shown = study.columns_shown()
        print_json({column: run[column] for column in shown} for run in runs)
    elif not runs:
        say("No runs match.")
    else:
        names = Labels(runs, axes)
        columns = [column for column in (*_SETTINGS, *axes, *_PROGRESS) if any(run[column] is not None for run in runs)]
        rows = []
        for run in runs:
            cells = (names.value(column, run[column]) if column in axes else run[column] for column in columns)
            rows.append([*cells, cents(run["score_cents"]), cost(run["cost_usd"])])
        print_table([*columns, "score", "cost"], rows)
        say()
        print_scores(selection, runs)
        if where:
            say("Only the runs that match --where are counted, as planned too.")
