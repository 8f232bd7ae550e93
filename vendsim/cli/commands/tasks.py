from typing import Annotated, Any

import typer

from vendsim.cli import options
from vendsim.core.defaults import DEFAULT_STORE


def _option(metavar: str, help_text: str) -> Any:
    return typer.Option(metavar=metavar, help=help_text, show_default=False, rich_help_panel="The questions")


def command(
    source: Annotated[
        str, typer.Argument(metavar="FILE", help="JSON Lines, Parquet, or hf:OWNER/NAME:CONFIG.", show_default=False)
    ],
    mode: Annotated[str | None, _option("plain|sandbox|both", "Default: both.")] = None,
    steps: Annotated[str | None, _option("N", "The most for one question in the sandbox. Default: 100.")] = None,
    limit: Annotated[str | None, _option("N", "Only the first N questions.")] = None,
    repeats: Annotated[str | None, _option("N", "Runs of each question in each mode.")] = None,
    judge: Annotated[str | None, _option("LITELLM_NAME", "Marks physics and long_context. Default: the model.")] = None,
    judge_api_base: Annotated[str | None, _option("URL", "The judge's address, if it differs.")] = None,
    scorer: Annotated[options.Many, _option("[DOMAIN=]FILE.py", "Your own compute_score. May repeat.")] = None,
    context: Annotated[str | None, _option("TOKENS", "The most in one prompt. Default: the model's limit.")] = None,
    model: options.Models = None,
    agent: options.Agents = None,
    overrides: options.Set = None,
    name: options.Name = None,
    api_base: options.ApiBase = None,
    concurrency: options.Concurrency = None,
    workers: options.Workers = None,
    scheduler: options.Scheduler = None,
    budget: options.Budget = None,
    token_budget: options.TokenBudget = None,
    timeout: options.Timeout = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Set questions in a plain prompt, in a sandbox, or both. The same command again repeats nothing."""
    from vendsim.cli.answers import answer_and_report
    from vendsim.experiment.batches.resume import Batch
    from vendsim.experiment.questions.launch import enrol_questions
    from vendsim.experiment.questions.matrix import plan_questions, read_exam

    exam = read_exam(mode=mode, steps=steps, limit=limit, judge=judge, judge_api_base=judge_api_base, scorer=scorer)
    who = {"agent": agent, "model": model, "context": context, "name": name, "repeats": repeats}
    engine = {"api_base": api_base, "concurrency": concurrency, "workers": workers, "scheduler": scheduler}
    limits = {"budget": budget, "token_budget": token_budget, "timeout": timeout}
    request = options.request_from(None, overrides, **who, **engine, **limits)
    chosen = enrol_questions(db, plan_questions(source, exam, request), request.experiment)
    answer_and_report(chosen, [Batch(chosen.run_ids, request.experiment)], as_json)
