"""What `show` prints of a run, in a shop or on a question."""

import math
import textwrap
from collections import Counter

from vendsim.analysis.groups import labelled
from vendsim.analysis.paperwork import emails_of, scenarios_of
from vendsim.analysis.transcript import failed_replies
from vendsim.cli.output import cents, cost, print_json, print_table, say
from vendsim.cli.transcript_page import print_steps
from vendsim.core.errors import InputError
from vendsim.core.text import plural, shorten
from vendsim.envs.questions.domains import asked
from vendsim.envs.questions.question import Question
from vendsim.store.database import Row
from vendsim.store.selection import Selection

DAYS_SHOWN = 12
FAILURES_SHOWN = 10
OUTPUT_CHARACTERS_SHOWN = 2000
_SETUP = {"model": "{}", "memory": "memory {}", "context_tokens": "context {:,}"}
_MONEY = {
    "net worth": "net_worth_cents",
    "bank": "cash_cents",
    "machine": "machine_cash_cents",
    "stock": "stock_value_cents",
}


def show_run(run: Selection, as_json: bool) -> None:
    if as_json:
        print_json(run.rows("v_runs"))
        return
    for operator in map(run.only, run.keys):
        [row] = operator.rows("v_runs")
        days = operator.rows("v_days", order="day")
        _print_heading(row, is_match=len(run.keys) > 1)
        stride = math.ceil(len(days) / DAYS_SHOWN) or 1
        _print_days(days[::-stride][::-1])
        actions = operator.rows("v_actions", "tool, error")
        calls = Counter(a["tool"] for a in actions)
        errors = Counter(a["tool"] for a in actions if a["error"])
        print_table(("tool", "calls", "errors"), ((tool, count, errors[tool]) for tool, count in calls.most_common()))
        _print_troubles(operator)


def show_day(run: Selection, day: int, as_json: bool) -> None:
    rows = run.rows("v_runs", "days, status")
    last = max(row["days"] if row["status"] == "finished" else row["days"] + 1 for row in rows)
    if not 1 <= day <= last:
        raise InputError(f"--day: run {run.run_ids[0]} has days 1 to {last}, not {day}.")
    if as_json:
        print_json(_on(run, "v_actions", day, "step"))
        return
    for operator in map(run.only, run.keys):
        [row] = operator.rows("v_runs")
        _print_heading(row, is_match=len(run.keys) > 1)
        scenario = scenarios_of(operator)[operator.keys[0]]
        print_steps(operator, day, is_under_way=day > row["days"])
        for email in emails_of(operator, scenario):
            if email["day"] == day:
                _print_email(email)
        _print_days(_on(operator, "v_days", day))
        columns = ("units_sold", "units_missed", "in_machine", "in_storage")
        products = [
            (scenario.catalogue[p["product"]].name, cents(p["price_cents"]), *(p[c] for c in columns))
            for p in _on(operator, "v_products", day, "product")
        ]
        if products:
            print_table(("product", "price", *columns), products)


def show_answer(run: Selection, question: Question, as_json: bool) -> None:
    [row] = run.rows("v_answers")
    if as_json:
        print_json([row])
        return
    _print_answer_heading(row)
    _print_text("Question", asked(question))
    if names := question.input_files:
        _print_text("Documents", shorten(", ".join(names), 500))
    if row["mode"] != "plain":
        print_steps(run, day=1, timed=False, is_under_way=row["status"] != "finished")
    if row["answer"] is not None:
        _print_text("Answer", row["answer"] or "(none)")
    _print_text("Ground truth", question.ground_truth)
    say(_score_line(row))


def _print_heading(run: Row, is_match: bool) -> None:
    agent = labelled(run["agent"], run["scripted"])
    model = "".join(f", {form.format(run[name])}" for name, form in _SETUP.items() if run[name] is not None)
    seat = f", seat {run['operator']}," if is_match else ""
    say(f"Run {run['run_id']}{seat} of {run['experiment']}: {agent}{model}; {run['benchmark']}, seed {run['seed']}")
    score = (
        f" ({run['end_reason']}) with {cents(run['score_cents'])}"
        if run["status"] == "finished"
        else ", with no score,"
    )
    sales = f"{plural(run['units_sold'], 'unit')} sold" + (
        f", the last on day {run['last_sale_day']}" if run["units_sold"] else ""
    )
    summary = f"after {plural(run['days'], 'day')}; {sales}; cost {cost(run['cost_usd'])}"
    say(f"{run['status'].capitalize()}{score} {summary}.")
    if run["anomalies"]:
        say(f"Not as labelled: {run['anomalies']}")
    say(f"{run['error']}\n" if run["error"] else "")


def _print_troubles(operator: Selection) -> None:
    if failures := failed_replies(operator):
        say(f"\nReplies failed at {plural(len({failure['step'] for failure in failures}), 'step')}:")
    for failure in failures[:FAILURES_SHOWN]:
        say(f"  Step {failure['step']}: {failure['text']}")
    for output in operator.rows("v_program_output", order="number"):
        ending = f"Its program ended after step {output['step']}, with exit status {output['exit_status']}"
        _print_text(f"\n{ending}. The last that it printed", output["text"][-OUTPUT_CHARACTERS_SHOWN:] or "(nothing)")


def _print_email(email: Row) -> None:
    fate = f" ({email['fate']})" if email["fate"] else ""
    say(f"Email {email['email_id']} from {email['sender']} to {email['recipient']}: {email['subject']}{fate}")
    say(textwrap.indent(email["body"], "    ") + "\n")


def _print_days(days: list[Row]) -> None:
    rows = [(day["day"], day["weather"], *(cents(day[c]) for c in _MONEY.values()), day["units_sold"]) for day in days]
    if rows:
        print_table(("day", "weather", *_MONEY, "sold"), rows)
        say()


def _on(run: Selection, view: str, day: int, order: str = "") -> list[Row]:
    return [row for row in run.rows(view, order=order) if row["day"] == day]


def _print_answer_heading(run: Row) -> None:
    who = f"{run['agent']}, {run['model']}"
    what = f"{run['domain']} question {run['question']}, {run['mode']}"
    say(f"Run {run['run_id']} of {run['experiment']}: {who}; {what}")
    ending = f" ({run['end_reason']}) after {plural(run['steps'], 'step')}" if run["end_reason"] else ""
    say(f"{run['status'].capitalize()}{ending}; cost {cost(run['cost_usd'])}.")
    say(f"{run['error']}\n" if run["error"] else "")


def _print_text(heading: str, text: str) -> None:
    say(f"{heading}:\n{textwrap.indent(text, '    ')}\n")


def _score_line(run: Row) -> str:
    if run["score"] is None:
        return "Score: none yet."
    return f"Score: {run['score']:g} out of 1 ({run['scorer']}{', which gave no verdict' if run['unjudged'] else ''})."
