from functools import partial
from typing import Annotated, Any

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE

_option = partial(options.option, panel="The questions")


@options.with_flags("model", "agent", "overrides", "name", *options.ENGINE, *options.LIMITS)
def command(
    source: Annotated[
        str, typer.Argument(metavar="FILE", help="JSON, CSV, Parquet or hf:OWNER/NAME:CONFIG.", show_default=False)
    ],
    mode: Annotated[str | None, _option("plain|sandbox|both", "Default: both.")] = None,
    steps: Annotated[str | None, _option("N", "The limit for one question in the sandbox. Default: 100.")] = None,
    limit: Annotated[str | None, _option("N", "Only the first N questions.")] = None,
    repeats: Annotated[str | None, _option("N", "Runs of each question in each mode.")] = None,
    judge: Annotated[
        str | None, _option("LITELLM_NAME", "Scores physics and long_context. Default: the model.")
    ] = None,
    judge_api_base: Annotated[str | None, _option("URL", "The judge's address, if it differs.")] = None,
    scorer: Annotated[options.Many, _option("[DOMAIN=]FILE.py", "Your own compute_score. May repeat.")] = None,
    context: Annotated[str | None, _option("TOKENS", "The size of the window. Default: the model's limit.")] = None,
    *,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
    **flags: Any,
) -> None:
    """Ask questions in a plain prompt, in a sandbox, or both. The same command again repeats nothing."""
    from vendsim.cli.answers import answer_and_report
    from vendsim.cli.forecast_page import print_question_forecast
    from vendsim.envs.questions.planning import plan_questions, read_question_flags, register_questions
    from vendsim.runner.resume import Batch

    question_flags = read_question_flags(
        mode=mode, steps=steps, limit=limit, judge=judge, judge_api_base=judge_api_base, scorer=scorer
    )
    request = options.request_from(context=context, repeats=repeats, **flags)
    plans = plan_questions(source, question_flags, request)
    if dry_run:
        print_question_forecast(plans, request.experiment, db)
        return
    chosen = register_questions(db, plans, request.experiment)
    answer_and_report(chosen, [Batch(chosen.run_ids, request.experiment)], as_json)
