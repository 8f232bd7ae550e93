"""What `show` prints of a run on a question."""

import textwrap

from vendsim.cli.output import cost, print_json, say
from vendsim.cli.run_pages import print_steps
from vendsim.core.text import plural, shorten
from vendsim.envs.questions.domains import asked
from vendsim.envs.questions.question import Question
from vendsim.store.database import Row
from vendsim.store.selection import Selection


def show_answer(run: Selection, question: Question, as_json: bool) -> None:
    [row] = run.rows("v_answers")
    if as_json:
        print_json([row])
        return
    _print_heading(row)
    _print_text("Question", asked(question))
    if names := question.input_files:
        _print_text("Documents", shorten(", ".join(names), 500))
    if row["mode"] != "plain":
        print_steps(run, day=1, timed=False)
    if row["answer"] is not None:
        _print_text("Answer", row["answer"] or "(none)")
    _print_text("Ground truth", question.ground_truth)
    say(_mark(row))


def _print_heading(run: Row) -> None:
    who = f"{run['agent']}, {run['model']}"
    what = f"{run['domain']} question {run['question']}, {run['mode']}"
    say(f"Run {run['run_id']} of {run['experiment']}: {who}; {what}")
    ending = f" ({run['end_reason']}) after {plural(run['steps'], 'step')}" if run["end_reason"] else ""
    say(f"{run['status'].capitalize()}{ending}; cost {cost(run['cost_usd'])}.")
    say(f"{run['error']}\n" if run["error"] else "")


def _print_text(heading: str, text: str) -> None:
    say(f"{heading}:\n{textwrap.indent(text, '    ')}\n")


def _mark(run: Row) -> str:
    if run["score"] is None:
        return "Mark: none yet."
    return f"Mark: {run['score']:g} out of 1 ({run['scorer']}{', which gave no verdict' if run['unjudged'] else ''})."
