"""Scores on questions: by domain and mode, with the sandbox's gain paired question by question."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

from vendsim.analysis.statistics import Gap, paired_gap
from vendsim.store.database import Row

_SETTING = ("experiment", "model", "agent", "context_tokens", "domain")
_CAPABILITIES = {"external": "external_steps", "files": "file_steps", "computation": "computation_steps"}


def summarise_answers(runs: Sequence[Row]) -> list[Row]:
    """From rows of v_answers. Only finished runs count, but for the cost, which is of all."""
    settings: dict[tuple[object, ...], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        settings[tuple(run[column] for column in _SETTING)][run["agent_hash"]].append(run)
    return [
        _summary(group) | _gain(group, [other for other in groups.values() if other[0]["mode"] == "plain"])
        for groups in settings.values()
        for group in sorted(groups.values(), key=lambda group: str(group[0]["mode"]))
    ]


def _summary(runs: Sequence[Row]) -> Row:
    scored = [run for run in runs if run["score"] is not None]
    costs = [run["cost_usd"] for run in runs]
    steps = sum(run["steps"] for run in scored) if runs[0]["mode"] == "sandbox" else 0
    return {
        **{column: runs[0][column] for column in ("model", "agent", "domain", "mode")},
        "planned": len(runs),
        "scored": len(scored),
        "score": _mean(list(_by_question(runs).values())),
        **{column: _mean([run[column] for run in scored]) for column in ("tokens", "billed_tokens", "steps")},
        "cost_usd": None if None in costs else sum(costs),
        **{
            name: sum(run[column] for run in scored) / steps if steps else None
            for name, column in _CAPABILITIES.items()
        },
        "too_long": sum(run["end_reason"] == "too_long" for run in scored),
        "cut_off": sum(run["end_reason"] == "cut_off" for run in scored),
        "refused": sum(run["end_reason"] == "refused" for run in runs),
        "no_answer": sum(run["end_reason"] not in ("too_long", "cut_off") and not run["answer"] for run in scored),
        "unjudged": sum(bool(run["unjudged"]) for run in scored),
    }


def _gain(runs: Sequence[Row], plain_groups: Sequence[Sequence[Row]]) -> Row:
    plain = _by_question(plain_groups[0]) if runs[0]["mode"] == "sandbox" and len(plain_groups) == 1 else {}
    gains = [score - plain[question] for question, score in _by_question(runs).items() if question in plain]
    if not gains:
        return dict.fromkeys(("pairs", "gain", "low", "high"))
    gap = paired_gap(gains) if len(gains) > 1 else Gap(gains[0])
    low, high = (None if end is None else max(-1.0, min(1.0, end)) for end in (gap.low, gap.high))
    return {"pairs": len(gains), "gain": gap.mean, "low": low, "high": high}


def _by_question(runs: Sequence[Row]) -> dict[str, float]:
    """The repeats of one question are not independent, so together they count as one draw."""
    scores = defaultdict(list)
    for run in runs:
        if run["score"] is not None:
            scores[run["question"]].append(run["score"])
    return {question: fmean(values) for question, values in scores.items()}


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known and len(known) == len(values) else None
