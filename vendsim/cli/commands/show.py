from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE


def command(
    run_id: options.RunId,
    day: Annotated[int | None, typer.Option(metavar="D", help="This day's transcript, mail and close.")] = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Show how a run went, or all that happened on one of its days. Of a question: its steps, answer and score."""
    from vendsim.cli.run_pages import show_answer, show_day, show_run
    from vendsim.envs.questions.task import QuestionTask
    from vendsim.store import runs, selection
    from vendsim.store.database import Store

    store = Store(db)
    stored = runs.load(store, run_id, or_question=True)
    run = selection.of_runs(store, [run_id])
    in_shop = stored.run["question"] is None
    if in_shop and day is None:
        show_run(run, as_json)
    elif day is None:
        show_answer(run, QuestionTask.restore(stored).question, as_json)
    elif in_shop:
        show_day(run, day, as_json)
    else:
        raise InputError(f"--day: run {run_id} answers a question, so it has no days. Leave it out.")
