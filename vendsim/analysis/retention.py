"""What runs remembered: the share of commitments kept, by kind and by lag, and where the missed facts were."""

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from statistics import fmean

from vendsim.analysis.groups import by_configuration, draw_of
from vendsim.analysis.horizon import Trial, memory_horizon
from vendsim.analysis.statistics import half_width
from vendsim.envs.vending.longhaul.stories import DECKS
from vendsim.envs.vending.longhaul.whereabouts import locate_facts
from vendsim.store.database import Row, StoreFailed
from vendsim.store.journal import Journal
from vendsim.store.selection import Selection, key_of

# The last lag of each band. One more band holds all the rest.
DAY_BANDS = (3, 7, 14, 30, 60, 120)
TOKEN_BANDS = (4_000, 8_000, 16_000, 32_000, 64_000, 128_000)
PLACES = ("in_view", "only_in_memory", "cut_away", "unknown", "never_read", "never_reached")
NO_COMMITMENTS = "None of these runs has commitments. `--scenario longhaul` has them."
NONE_FINISHED = "None of the runs that have commitments has finished, and only finished runs are scored."


def locate_missing_facts(selection: Selection) -> None:
    """A run does this as it finishes, unless it was played from outside. A read-only store is left as it is."""
    lacking = f"kept IS NOT NULL AND fact_was IS NULL AND {selection.condition}"
    with suppress(StoreFailed):
        for row in selection.store.rows(f"SELECT DISTINCT run_id FROM v_commitments WHERE {lacking}"):
            locate_facts(Journal(selection.store, row["run_id"]))


def commitments_of(selection: Selection) -> list[Row]:
    """The rows of v_commitments. SQLite has no true or false, and both stores should give the same."""
    items = selection.rows("v_commitments", order="due_day, item")
    return [item | {"kept": None if item["kept"] is None else bool(item["kept"])} for item in items]


def with_commitments(selection: Selection, runs: Sequence[Row]) -> list[Row]:
    """Rows of v_runs, each with the `commitments` that it answers for and, if it has finished, the share `kept`."""
    by_run = defaultdict(list)
    for item in commitments_of(selection.only(*map(key_of, runs))):
        by_run[key_of(item)].append(item)
    rows = []
    for run in runs:
        own = [item for item in by_run[key_of(run)] if item["due_day"] >= (run["fork_day"] or 0)]
        is_scored = own and run["score_cents"] is not None
        rows.append(run | {"commitments": own, "kept": _share_kept(own) if is_scored else None})
    return rows


def retention(selection: Selection) -> list[Row]:
    """A row for each configuration that has commitments."""
    runs = with_commitments(selection, selection.rows("v_runs"))
    # A run that has yet to start has no commitments, but is among its group's planned runs.
    benchmarks = {run["benchmark"] for run in runs if run["commitments"]}
    groups = by_configuration([run for run in runs if run["benchmark"] in benchmarks])
    return [retention_of(label, group) for label, group in groups.items()]


def share_kept(runs: Sequence[Row], draw: str = "seed") -> Row:
    """Of rows from `with_commitments`. As with scores, the runs of one seed are one draw."""
    scored = [run for run in runs if run["kept"] is not None]
    if not scored:
        return dict.fromkeys(("kept", "kept_low", "kept_high", "chance"))
    by_draw = defaultdict(list)
    for run in scored:
        by_draw[run[draw]].append((run["kept"], fmean(item["chance"] for item in run["commitments"])))
    shares = [fmean(kept for kept, _ in pairs) for pairs in by_draw.values()]
    margin = float(half_width(shares)) if len(shares) > 1 else None
    return {
        "kept": fmean(shares),
        "kept_low": None if margin is None else max(0.0, fmean(shares) - margin),
        "kept_high": None if margin is None else min(1.0, fmean(shares) + margin),
        "chance": fmean(fmean(chance for _, chance in pairs) for pairs in by_draw.values()),
    }


def horizon_of(runs: Sequence[Row], draw: str = "seed") -> Row:
    """Of rows from `with_commitments`. `horizon` is in words; a figure is None where it is beyond the lags tried."""
    scored = [run for run in runs if run["kept"] is not None]
    trials = [
        Trial(draw=run[draw], lag_days=item["lag_days"], chance=item["chance"], kept=item["kept"])
        for run in scored
        for item in on_the_curve(run["commitments"])
    ]
    found = memory_horizon(trials)
    if found is None:
        return {"horizon": "none" if scored else None, "horizon_days": None, "horizon_low": None, "horizon_high": None}
    figures = {"horizon_days": found.days, "horizon_low": found.low, "horizon_high": found.high}
    return {"horizon": found.text} | {name: None if days == math.inf else days for name, days in figures.items()}


def on_the_curve(items: Sequence[Row]) -> list[Row]:
    """Only a fact that was read, and then needed, says anything of forgetting."""
    return [item for item in items if item["kept"] is not None and item["lag_days"] is not None]


def by_lag(runs: Sequence[Row], column: str = "lag_days") -> list[Row]:
    """Of rows from `with_commitments`: a row for each band that has items. `last` is None for the longest."""
    edges = DAY_BANDS if column == "lag_days" else TOKEN_BANDS
    bands = defaultdict(list)
    for item in on_the_curve(_scored_items(runs)):
        if item[column] is not None:
            bands[bisect_left(edges, item[column])].append(item)
    return [
        {
            "first": edges[band - 1] + 1 if band else 0,
            "last": edges[band] if band < len(edges) else None,
            "mean_lag": fmean(item[column] for item in items),
            **_tally(items),
        }
        for band, items in sorted(bands.items())
    ]


def retention_of(label: str, runs: Sequence[Row]) -> Row:
    """Of one group of rows from `with_commitments`."""
    scored = sum(run["kept"] is not None for run in runs)
    items = _scored_items(runs)
    missed = [item for item in items if not item["kept"]]
    places = Counter("never_reached" if item["kept"] is None else item["fact_was"] or "unknown" for item in missed)
    kinds = {kind: [item for item in items if item["kind"] == kind] for kind in DECKS}
    draw = draw_of(runs)
    return {
        "label": label,
        "benchmark": runs[0]["benchmark"],
        "run_ids": [run["run_id"] for run in runs],
        "fork_day": runs[0]["fork_day"],
        "planned": len(runs),
        "scored": scored,
        "items": len(items),
        **share_kept(runs, draw),
        **horizon_of(runs, draw),
        "stakes_lost": sum(item["stake_cents"] for item in missed) / 100 / scored if scored else None,
        "by_kind": [{"kind": kind, **_tally(own)} for kind, own in kinds.items() if own],
        "by_lag_days": by_lag(runs),
        "by_lag_tokens": by_lag(runs, "lag_tokens"),
        "missed": {place: places[place] for place in PLACES},
    }


def _scored_items(runs: Sequence[Row]) -> list[Row]:
    return [item for run in runs if run["kept"] is not None for item in run["commitments"]]


def _tally(items: Sequence[Row]) -> Row:
    return {"items": len(items), "kept": _share_kept(items), "chance": fmean(item["chance"] for item in items)}


def _share_kept(items: Sequence[Row]) -> float:
    """One that was never reached is missed, or going bankrupt would spare a run its longest lags."""
    return fmean(bool(item["kept"]) for item in items)
