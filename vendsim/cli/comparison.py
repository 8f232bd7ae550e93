"""A comparison as tables."""

from collections.abc import Callable, Sequence

from vendsim.analysis.comparison import Comparison
from vendsim.analysis.differences import NO_DIFFERENCE
from vendsim.analysis.statistics import MAX_DRAWS
from vendsim.cli.output import cost, money, percent, print_table, say
from vendsim.cli.retention_pages import HORIZON
from vendsim.core.text import plural
from vendsim.store.database import Row

Writer = Callable[[float | None], str | None]
_SHOWN_IF_KNOWN = ("kept", "chance", "horizon", "probes", "tokens")


def print_comparison(comparison: Comparison) -> None:
    rows = [{comparison.by: comparison.labels[group[comparison.by]]} | _cells(group) for group in comparison.groups]
    shown = [name for name in rows[0] if name not in _SHOWN_IF_KNOWN or any(row[name] for row in rows)]
    print_table(shown, ([row[name] for name in shown] for row in rows))
    say("IQM is the interquartile mean. Cost is the total; all else is of the finished runs.")
    if "kept" in shown:
        say(f"Kept is the share of commitments. {HORIZON}")
    _print_differences(comparison, "score", money)
    _print_differences(comparison, "kept", _points)
    _print_differences(comparison, "probes", _share)
    if comparison.caveats:
        say("\n".join(["", *(f"Note: {caveat}" for caveat in comparison.caveats)]))


def _cells(group: Row) -> Row:
    return {
        "scored": f"{group['scored']}/{group['planned']}",
        "mean": money(group["mean"]),
        "95% interval": _interval(group, money),
        "min": money(group["min"]),
        "IQM": money(group["iqm"]),
        "kept": percent(group["kept"]),
        "chance": percent(group["chance"]),
        "horizon": group["horizon"],
        "bankrupt": percent(group["bankruptcy_rate"]),
        "broke down": percent(group["breakdown_rate"]),
        "probes": _share(group["probe_score"]),
        "tokens": group["tokens"] and f"{group['tokens']:,.0f}",
        "cost": cost(group["cost_usd"]),
    }


def _print_differences(comparison: Comparison, measure: str, write: Writer) -> None:
    rows = [row for group in comparison.groups for row in group["differences"] if row["measure"] == measure]
    if rows:
        say()
        headings = (f"difference in {measure}", "mean", "95% interval", "p", f"{comparison.draw}s", "verdict")
        print_table(headings, (_difference(row, comparison, write) for row in rows))
    if len(rows) > 1:
        say(f"Intervals and p allow for {len(rows)} comparisons (Bonferroni).")


def _difference(row: Row, comparison: Comparison, write: Writer) -> Sequence[object]:
    first = comparison.labels[row["first"]]
    second = comparison.labels[row["second"]]
    verdict = f"{first} is higher" if row["verdict"] == "higher" else row["verdict"]
    if verdict == NO_DIFFERENCE and row["p"] is not None:
        more = f"about {plural(row['more_draws'], f'more {comparison.draw}')}" if row["more_draws"] else None
        verdict += f"; a gap this size needs {more or f'over {MAX_DRAWS:,} {comparison.draw}s'}"
    draws = f"{row['draws']} {'paired' if row['paired'] else 'unpaired'}" if row["draws"] > 1 else row["draws"]
    verdict = f"so far: {verdict}" if row["provisional"] else verdict
    return f"{first} - {second}", write(row["difference"]), _interval(row, write), _p_value(row["p"]), draws, verdict


def _p_value(p: float | None) -> str | None:
    if p is None:
        return None
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _interval(row: Row, write: Writer) -> str | None:
    return None if row["low"] is None else f"{write(row['low'])} to {write(row['high'])}"


def _points(share: float | None) -> str | None:
    return None if share is None else f"{share:.1%}"


def _share(score: float | None) -> str | None:
    return None if score is None else f"{score:.3f}"
