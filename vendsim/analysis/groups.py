"""Runs that differ only by seed and repeat, and a short label for each such group."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import fmean

from vendsim.agents.spec import AgentSpec
from vendsim.analysis.short_texts import short_texts
from vendsim.store.database import Row

_CONFIGURATION = ("experiment", "benchmark", "variant", "agent", "agent_hash", "parent_run_id", "fork_day")
_SHOWN_IF_VARIED = {
    "scenario": "{}",
    "memory": "memory {}",
    "context_tokens": "context {:,}",
    "variant": "{}",
    "experiment": "in {}",
    "parent_run_id": "fork of run {}",
    "fork_day": "at day {}",
}
_SETTINGS_OF_MODELS = AgentSpec.model_fields.keys() - {"forget_every"}
_NEXT_SETTING = re.compile(r", (?=[^\s=,]+=|match of )")


def by_configuration(runs: Sequence[Row]) -> dict[str, list[Row]]:
    """Rows of v_runs, by label. Runs of different rules or code are never pooled, even if they were named alike."""
    groups = defaultdict(list)
    for run in runs:
        groups[tuple(run[column] for column in _CONFIGURATION)].append(run)
    firsts = _with_short_variants([group[0] for group in groups.values()])
    varied = _varied(firsts)
    labels = [_label(run, varied) for run in firsts]
    for column in ("benchmark", "agent_hash", "run_id"):
        labels = _told_apart(labels, [run[column] for run in firsts])
    return dict(zip(labels, groups.values(), strict=True))


def draw_of(runs: Sequence[Row]) -> str:
    """The column that sets runs' luck apart. Forks of one morning all have their parent's seed."""
    mornings = {(run["parent_run_id"], run["fork_day"]) for run in runs}
    return "repeat" if len(mornings) == 1 and runs[0]["parent_run_id"] is not None else "seed"


def seed_scores(runs: Sequence[Row], draw: str = "seed") -> dict[int, float]:
    """Dollars, by seed. The runs of one seed share their luck, so together they count as one draw."""
    scores = defaultdict(list)
    for run in runs:
        if run["score_cents"] is not None:
            scores[run[draw]].append(run["score_cents"] / 100)
    return {seed: fmean(values) for seed, values in scores.items()}


def summarise(runs: Sequence[Row], draw: str = "seed") -> Row:
    """Scores in dollars, over the finished runs alone. The cost is of all of them, and None if any is unknown."""
    from vendsim.analysis.statistics import half_width  # SciPy is slow to import, and labels do not need it.

    scored = [run for run in runs if run["score_cents"] is not None]
    scores = list(seed_scores(runs, draw).values())
    mean = fmean(scores) if scores else None
    margin = float(half_width(scores)) if len(scores) > 1 else None
    costs = [run["cost_usd"] for run in runs]
    return {
        "planned": len(runs),
        "scored": len(scored),
        "mean": mean,
        "min": min((run["score_cents"] / 100 for run in scored), default=None),
        "low": None if mean is None or margin is None else mean - margin,
        "high": None if mean is None or margin is None else mean + margin,
        "units_sold": fmean(run["units_sold"] for run in scored) if scored else None,
        "cost_usd": None if None in costs else sum(costs),
    }


def labelled(name: object, scripted: bool) -> str:
    """A scripted result must never pass for a model's."""
    return f"{name} (scripted)" if scripted else str(name)


def _told_apart(labels: Sequence[str], suffixes: Sequence[object]) -> list[str]:
    """Add its suffix to each label that stands for more than one."""
    pairs = list(zip(labels, suffixes, strict=True))
    meanings = Counter(label for label, _ in set(pairs))
    return [f"{label} [{suffix}]" if meanings[label] > 1 else label for label, suffix in pairs]


def _with_short_variants(runs: Sequence[Row]) -> list[Row]:
    """Without the settings that all share, and with a long value, such as a prompt, cut to its telling part."""
    settings = [_settings_in_variant(run) for run in runs]
    texts = {}
    for name in dict.fromkeys(name for own in settings for name in own):
        values = {own.get(name) for run, own in zip(runs, settings, strict=True) if _applies(name, run)}
        if len(values) > 1:
            texts[name] = short_texts(values - {None})
    shortened = []
    for run, own in zip(runs, settings, strict=True):
        shown = [name for name in own if name in texts and _applies(name, run)]
        parts = [f"{name}={texts[name][own[name]]}" if own[name] else name for name in shown]
        shortened.append(run | {"variant": ", ".join(parts) or None})
    return shortened


def _settings_in_variant(run: Row) -> dict[str, str]:
    parts = (part.partition("=") for part in _NEXT_SETTING.split(run["variant"] or "") if part)
    return {name: value for name, _, value in parts}


def _applies(setting: str, run: Row) -> bool:
    """A scripted agent is the same whatever the settings of a model."""
    return not run["scripted"] or setting.partition(".")[0] not in _SETTINGS_OF_MODELS


def _varied(runs: Sequence[Row]) -> list[str]:
    def values(column: str) -> set[object]:
        # A scripted agent has no memory or window, which does not make those a variable of the experiment.
        return {run[column] for run in runs if run["model"] or column not in ("memory", "context_tokens")}

    return [column for column in _SHOWN_IF_VARIED if len(values(column)) > 1]


def _label(run: Row, varied: Sequence[str]) -> str:
    name = labelled(run["agent"], run["scripted"])
    if run["model"]:
        name = run["model"] if run["agent"] == "default" else f"{run['model']} ({run['agent']})"
    return ", ".join(
        [name, *(_SHOWN_IF_VARIED[column].format(run[column]) for column in varied if run[column] is not None)]
    )
