"""Running a batch of questions, and the tables that close it."""

from collections.abc import Sequence

import typer

from vendsim.analysis.answers import summarise_answers
from vendsim.cli import UNFINISHED
from vendsim.cli.output import cost, note, print_json, print_table, say
from vendsim.cli.progress import status_counts
from vendsim.cli.running import HOW_TO_RESUME, run_batches
from vendsim.cli.scores import failure_lines
from vendsim.config.experiment import Experiment
from vendsim.core.text import plural, some_ids
from vendsim.envs.questions.domains import OURS
from vendsim.envs.questions.task import QuestionTask
from vendsim.runner.resume import Batch, prepare
from vendsim.store import runs, selection
from vendsim.store.database import Row, Store
from vendsim.store.selection import Selection

_PROVIDERS_DOING = {
    "refused": "were refused or filtered by the provider, and are left out of the score",
    "cut_off": "were cut off at max_tokens, and are scored as they stood",
}
_ZEROS = {
    "too_long": "did not fit the model's context",
    "no_answer": "gave no answer",
    "unjudged": "got no verdict from the judge or math-verify",
}


def answer_and_report(chosen: Selection, batches: Sequence[Batch], as_json: bool = False) -> None:
    run_batches(chosen, batches, _progress)
    rows = chosen.rows("v_answers")
    left_out = _left_out(chosen.store, rows)
    summaries = [summary | {"left_out": left_out[summary["domain"]]} for summary in summarise_answers(rows)]
    if as_json:
        print_json(summaries)
    else:
        _print_tables(summaries)
    reading = f"`vendsim show RUN` prints the steps, answer and score of each: run {some_ids(chosen.run_ids)}."
    for line in [reading, *_cautions(rows), *failure_lines(rows)]:
        note(line)
    if any(row["status"] != "finished" for row in rows):
        note(f"Some runs are unfinished. {HOW_TO_RESUME}")
        raise typer.Exit(UNFINISHED)


def resume_questions(
    db: str, experiment: str | None, everything: bool, options: Experiment, use_stored_code: bool
) -> bool:
    """Returns whether the runs asked for were all on questions, so that there is no shop to resume."""
    store = Store(db)
    name = experiment or (None if everything else runs.latest_experiment(store))
    run_ids = runs.on_questions(store, name)
    if runs.unfinished(store, run_ids):
        batches = prepare(store, run_ids, options, accept_changed_code=False, use_stored_code=use_stored_code)
        answer_and_report(selection.of_runs(store, run_ids), batches)
    elif run_ids:
        say(f"All {plural(len(run_ids), 'run')} on questions are finished.")
    return bool(run_ids) and name is not None and name not in selection.experiments(store)


def _left_out(store: Store, rows: Sequence[Row]) -> dict[str, int]:
    """By domain, as the command that planned its latest run found."""
    latest = {row["domain"]: row["run_id"] for row in rows}
    stored = {domain: runs.load(store, run_id, or_question=True) for domain, run_id in latest.items()}
    return {domain: QuestionTask.restore(run).left_out for domain, run in stored.items()}


def _progress(chosen: Selection) -> list[str]:
    return [status_counts((row["status"] for row in chosen.rows("v_answers", "status")), "answers scored")]


def _print_tables(rows: Sequence[Row]) -> None:
    for model, agent in dict.fromkeys((row["model"], row["agent"]) for row in rows):
        own = [row for row in rows if (row["model"], row["agent"]) == (model, agent)]
        say(model if agent == "default" else f"{model} ({agent})")
        print_table(("domain", "mode", "scored", "score", "tokens", "billed", "cost"), map(_score_row, own))
        if sandboxed := [row for row in own if row["mode"] == "sandbox" and row["scored"]]:
            say()
            headings = ("sandbox in", "pairs", "gain", "95% interval", "steps", "external", "files", "computation")
            print_table(headings, map(_sandbox_row, sandboxed))
        say()
        for row in own:
            for cause, words in _ZEROS.items():
                if row[cause]:
                    say(f"{row['domain']}, {row['mode']}: {row[cause]} of {row['scored']} {words}, which scores 0.")
            for cause, words in _PROVIDERS_DOING.items():
                if row[cause]:
                    say(f"{row['domain']}, {row['mode']}: {row[cause]} of {row['planned']} {words}.")
    for domain, count in {row["domain"]: row["left_out"] for row in rows if row["left_out"]}.items():
        say(f"{domain}: the score leaves out {plural(count, 'question')} whose constraints have no check.")
    say("Tokens are a run's mean with each counted once; billed counts every resend. Cost is the total.")


def _score_row(row: Row) -> Sequence[object]:
    return (
        row["domain"],
        row["mode"],
        f"{row['scored']}/{row['planned']}",
        _shown(row["score"], ".1%"),
        _shown(row["tokens"], ",.0f"),
        _shown(row["billed_tokens"], ",.0f"),
        cost(row["cost_usd"]),
    )


def _sandbox_row(row: Row) -> Sequence[object]:
    interval = None if row["low"] is None else f"{row['low']:+.1%} to {row['high']:+.1%}"
    shares = (_shown(row[name], ".0%") for name in ("external", "files", "computation"))
    return row["domain"], row["pairs"], _shown(row["gain"], "+.1%"), interval, f"{row['steps']:.1f}", *shares


def _shown(figure: float | None, form: str) -> str | None:
    return None if figure is None else format(figure, form)


def _cautions(rows: Sequence[Row]) -> list[str]:
    own_judges = dict.fromkeys(row["model"] for row in rows if row["scorer"] == row["model"])
    cautions = [f"{model} judged its own answers. --judge scores them again with another." for model in own_judges]
    if any(row["domain"].startswith(OURS) for row in rows):
        cautions.append(f"The {OURS}* questions are generated by vendsim. They are not the paper's.")
    return cautions
