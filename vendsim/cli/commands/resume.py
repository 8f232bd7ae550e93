from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.defaults import DEFAULT_STORE


def command(
    run_ids: options.RunIds = None,
    accept_changed_code: Annotated[
        bool, typer.Option("--accept-changed-code", help="Go on with a mended agent or memory, and mark the runs.")
    ] = False,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    api_base: options.ApiBase = None,
    concurrency: options.Concurrency = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    budget: options.Budget = None,
    token_budget: options.TokenBudget = None,
    timeout: options.Timeout = None,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Go on with unfinished runs. Each keeps its address, timeout and budget unless you give another."""
    from vendsim.cli.answers import resume_questions
    from vendsim.cli.output import note, say
    from vendsim.cli.playing import play_all_and_report
    from vendsim.experiment.batches.cluster import check_engine
    from vendsim.experiment.batches.resume import prepare

    engine = {"api_base": api_base, "concurrency": concurrency, "workers": workers, "scheduler": scheduler}
    how = options.request_from(None, None, **engine, budget=budget, token_budget=token_budget, timeout=timeout)
    check_engine(db, how.experiment)
    if not (run_ids or where) and resume_questions(db, experiment, everything, how.experiment):
        return
    selection = options.select_by_id(db, run_ids, experiment, everything, where)
    if not selection.keys:
        say("No runs match.")
        return
    batches = prepare(selection.store, selection.run_ids, how.experiment, accept_changed_code)
    for batch in batches:
        if batch.options.budget and not budget:
            note(f"Keeping to the stored --budget {batch.options.budget:g}, which counts what is already spent.")
        if batch.options.token_budget and not token_budget:
            note(
                f"Keeping to the stored --token-budget {batch.options.token_budget}, which counts what is already used."
            )
    play_all_and_report(selection, batches)
