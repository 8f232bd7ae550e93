"""The table of scores that closes a batch, and what a reader must know beside it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from vendsim.analysis.caveats import anomalies, emails_not_understood, too_few_draws
from vendsim.analysis.groups import by_configuration, summarise
from vendsim.analysis.retention import share_kept, with_commitments
from vendsim.cli.output import cost, money, percent, print_table, say
from vendsim.core.text import shorten, some_ids
from vendsim.store.database import Row
from vendsim.store.selection import Selection

_HEADINGS = ("agent", "scored", "mean", "min", "95% interval", "units", "cost")


def print_scores(selection: Selection, runs: Sequence[Row]) -> None:
    groups = by_configuration(with_commitments(selection, runs))
    summaries = {label: summarise(group) | share_kept(group) for label, group in groups.items()}
    shares = ("kept", "chance") if any(summary["kept"] is not None for summary in summaries.values()) else ()
    rows = ([*_row(label, own), *(percent(own[name]) for name in shares)] for label, own in summaries.items())
    print_table((*_HEADINGS, *shares), rows)
    benchmarks = ", ".join(dict.fromkeys(run["benchmark"] for run in runs))
    say(f"Benchmark: {benchmarks}. Units are a run's mean; cost is the total.")
    if shares:
        say("Kept is the share of commitments, and chance is the share that the best policy with no memory keeps.")
        say("`vendsim commitments` gives both by kind and by lag.")
    if too_few := too_few_draws(groups.values(), "seed"):
        say(f"{too_few} `vendsim compare` also gives an interval that holds there.")
    for label, group in groups.items():
        for line in anomalies(group):
            say(f"{label}: {line}")
    for run_model, (prompt, cached) in _prompt_tokens(runs).items():
        say(f"{run_model}: {prompt:,} input tokens, {cached / prompt:.0%} of them cached.")
    for writer, (unread, sent) in emails_not_understood(selection).items():
        if unread:
            say(f"{writer}: suppliers could not read {unread} of {sent} emails (v_emails.understood).")
    for line in [*_warnings(runs), *failure_lines(runs)]:
        say(line)


def _row(label: str, summary: Row) -> Sequence[object]:
    interval = None if summary["low"] is None else f"{money(summary['low'])} to {money(summary['high'])}"
    units = None if summary["units_sold"] is None else f"{summary['units_sold']:,.0f}"
    scored = f"{summary['scored']}/{summary['planned']}"
    return label, scored, money(summary["mean"]), money(summary["min"]), interval, units, cost(summary["cost_usd"])


def _prompt_tokens(runs: Sequence[Row]) -> dict[str, tuple[int, int]]:
    tokens: dict[str, tuple[int, int]] = {}
    for run in runs:
        if run["model"] and run["prompt_tokens"]:
            prompt, cached = tokens.get(run["model"], (0, 0))
            tokens[run["model"]] = prompt + run["prompt_tokens"], cached + (run["cached_tokens"] or 0)
    return tokens


def _warnings(runs: Sequence[Row]) -> Iterator[str]:
    """Scored runs that did not go as their settings say."""
    if silent := [run["run_id"] for run in runs if run["end_reason"] == "empty_replies"]:
        yield f"Ended early by empty replies, which may be the server's fault: run {some_ids(silent)}."


def failure_lines(runs: Sequence[Row]) -> Iterator[str]:
    failures: dict[tuple[str, str], dict[int, None]] = defaultdict(dict)
    for run in runs:
        if run["status"] in ("paused", "failed"):
            error = (run["error"] or "").strip()
            cause = error.splitlines()[-1] if error.startswith("Traceback") else error
            failures[run["status"], shorten(cause, 600)][run["run_id"]] = None
    for (status, cause), run_ids in failures.items():
        yield f"{status.capitalize()}, with no score: run {some_ids(run_ids)}. {cause}"
