from typing import Annotated, Any

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


@options.with_flags("model", "memory", "api_base", "concurrency", *options.LIMITS)
def command(
    run_id: options.RunId,
    day: Annotated[int, typer.Option(metavar="D", help="The first day that is run again.", show_default=False)],
    repeats: Annotated[str | None, typer.Option(metavar="N", help="Of each variant and of the control.")] = None,
    *,
    use_stored_code: options.UseStoredCode = False,
    db: options.Db = DEFAULT_STORE,
    **flags: Any,
) -> None:
    """Branch a run from one morning, with another model or memory and an unchanged control."""
    from vendsim.analysis.axes import CONTROL
    from vendsim.analysis.comparison import compare
    from vendsim.cli.comparison import print_comparison
    from vendsim.cli.output import note, say
    from vendsim.cli.running import run_and_report
    from vendsim.runner.batch import register_runs
    from vendsim.store.database import Store
    from vendsim.studies.fork import FROM_OUTSIDE, has_control, plan_forks

    request = options.request_from(repeats=repeats, **flags)
    forks = register_runs(db, plan_forks(Store(db), run_id, day, request, use_stored_code), request.experiment)
    note(f"Forks of run {run_id}, which start again from day {day}: run {', '.join(map(str, forks.run_ids))}.")
    baseline = [CONTROL] if has_control(forks.store, run_id) else []
    if not baseline:
        note(f"There is no control: run {run_id} {FROM_OUTSIDE}.")
    run_and_report(forks, request.experiment)
    say()
    print_comparison(compare(forks, "fork", baseline))
