from typing import Annotated, Any

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


@options.with_flags(*options.ENGINE, *options.LIMITS)
def command(
    run_ids: options.RunIds = None,
    accept_changed_code: Annotated[
        bool, typer.Option("--accept-changed-code", help="Resume with a fixed agent or memory, and flag the runs.")
    ] = False,
    use_stored_code: options.UseStoredCode = False,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    *,
    db: options.Db = DEFAULT_STORE,
    **flags: Any,
) -> None:
    """Resume unfinished runs. Each keeps its address, timeout and budget unless you give another."""
    from vendsim.cli.answers import resume_questions
    from vendsim.cli.output import note, say
    from vendsim.cli.running import run_all_and_report
    from vendsim.runner.cluster import check_engine
    from vendsim.runner.resume import prepare

    how = options.request_from(**flags).experiment
    check_engine(db, how)
    if not (run_ids or where) and resume_questions(db, experiment, everything, how, use_stored_code):
        return
    selection = options.select_by_id(db, run_ids, experiment, everything, where)
    if not selection.keys:
        say("No runs match.")
        return
    batches = prepare(selection.store, selection.run_ids, how, accept_changed_code, use_stored_code)
    for batch in batches:
        if batch.options.budget and not how.budget:
            note(f"Keeping to the stored --budget {batch.options.budget:g}, which counts what is already spent.")
        if batch.options.token_budget and not how.token_budget:
            note(
                f"Keeping to the stored --token-budget {batch.options.token_budget}, which counts what is already used."
            )
    run_all_and_report(selection, batches)
