"""A comparison as tables, for a terminal or a paper."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice

from vendsim.analysis.comparison import MEASURES, Comparison
from vendsim.analysis.differences import NO_DIFFERENCE
from vendsim.analysis.effects import INTERACTION, MAIN
from vendsim.analysis.groups import labelled
from vendsim.analysis.reasons import REASONS
from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.text import plural
from vendsim.report.tables import Table, as_csv, as_latex, as_markdown, cost, money, percent
from vendsim.store.database import Row

FORMATS = ("table", "markdown", "latex", "csv")
HORIZON = (
    "The horizon is the lag at which success has fallen half-way to chance, with its 95% interval over seeds. "
    "There is none if short lags are at chance."
)
_WHY = "Each figure is how much less the first lost to that cause than the second."
_REASONS_SHOWN = 3
Writer = Callable[[float], str | None]
_WRITERS: dict[str, Writer] = {"score": money, "kept": "{:.1%}".format, "probes": "{:.3f}".format}
_SHOWN_IF_KNOWN = ("kept", "chance", "horizon", "probes", "tokens")
_GAP_HEADINGS = ("mean", "95% interval", "robust interval", "p")


def check_format(name: str, known: Sequence[str] = FORMATS) -> None:
    if name not in known:
        raise InputError(f"--format: {name!r} is not one of {', '.join(known)}.{did_you_mean(name, known)}")


def written_as(comparison: Comparison, file_format: str, only: str | None = None) -> str:
    """Markdown or LaTeX with the notes, or CSV, which holds one table and the figures unrounded."""
    check_format(file_format, FORMATS[1:])
    if file_format == "csv":
        return as_csv([_flat(row) for row in comparison.table(only or "groups")])
    write = as_markdown if file_format == "markdown" else as_latex
    tables = [_with_short_headings(table, comparison) for table in tables_of(comparison, only)]
    return write(tables, _caveats(comparison, only))


def tables_of(comparison: Comparison, only: str | None = None) -> list[Table]:
    if only is not None:
        comparison.table(only)
    shown = [only] if only else _shown_by_default(comparison)
    tables = [_groups(comparison)] if "groups" in shown else []
    for measure in MEASURES:
        tables += _differences(comparison, measure) if "differences" in shown else ()
        tables += _effects(comparison, measure) if "effects" in shown else ()
    if only == "losses":
        tables += _all_reasons(comparison)
    elif only is None:
        tables += _main_reasons(comparison)
    return tables


def notes_of(comparison: Comparison, only: str | None = None) -> list[str]:
    """The caveats, then advice on what to do next, which has no place in a paper."""
    notes = _caveats(comparison, only)
    if only is None and "differences" not in _shown_by_default(comparison):
        notes.append("--baseline VALUE also tests each arm, and --table differences tests every pair of arms.")
    if only is None and comparison.table("losses"):
        notes.append("--table losses gives every cause of a difference, with its interval.")
    if only != "groups" and any(row["verdict"] == NO_DIFFERENCE for row in comparison.table("differences")):
        notes.append(
            "No detectable difference does not mean equal. Do not add seeds until a verdict appears, which makes "
            "false alarms likely: choose their number first, with `vendsim run --dry-run --gap DOLLARS`."
        )
    return notes


def _caveats(comparison: Comparison, only: str | None) -> list[str]:
    notes = list(comparison.caveats)
    if only == "effects" and not comparison.effects:
        notes.append("There are no effects to show. They need two or more columns that are settings, and some scores.")
    return notes


def _with_short_headings(table: Table, comparison: Comparison) -> Table:
    """A page is narrow, and the table's title has each setting's full name."""
    short = {name: comparison.names.column(column) for name, column in comparison.by.items() if "." in name}
    return table._replace(headings=[short.get(heading, heading) for heading in table.headings])


def _shown_by_default(comparison: Comparison) -> list[str]:
    """Where axes are crossed, their effects say more than the many pairs of arms."""
    if not any(row["effect"] == INTERACTION for row in comparison.effects):
        return ["groups", "differences"]
    return ["groups", "differences", "effects"] if comparison.baseline else ["groups", "effects"]


def _groups(comparison: Comparison) -> Table:
    figures = [_figures(group) for group in comparison.groups]
    shown = [name for name in figures[0] if name not in _SHOWN_IF_KNOWN or any(row[name] for row in figures)]
    rows = [
        [*_names(comparison, group), *(own[name] for name in shown)]
        for group, own in zip(comparison.groups, figures, strict=True)
    ]
    notes = [
        "The robust interval allows for a collapse that no run has shown. IQM is the interquartile mean.",
        "Cost is the total; all else is of the finished runs.",
    ]
    if "kept" in shown:
        notes.append(f"Kept is the share of commitments. {HORIZON}")
    if shared := ", ".join(f"{name} {value}" for name, value in comparison.shared.items()):
        notes.append(f"In common: {shared}.")
    keys = comparison.headings
    return Table(f"Scores by {', '.join(keys)}", [*keys, *shown], rows, notes, len(keys))


def _names(comparison: Comparison, group: Row) -> list[str | None]:
    if len(comparison.by) == 1:
        return [comparison.labels[comparison.key_of(group)]]
    first, *others = (comparison.names.value(column, group[name]) for name, column in comparison.by.items())
    return [labelled(first or "-", group["scripted"]), *others]


def _figures(group: Row) -> Row:
    return {
        "scored": f"{group['scored']}/{group['planned']}",
        "mean": money(group["mean"]),
        "95% interval": _interval(group["low"], group["high"], money),
        "robust interval": _interval(group["robust_low"], group["robust_high"], money),
        "min": money(group["min"]),
        "IQM": money(group["iqm"]),
        "kept": percent(group["kept"]),
        "chance": percent(group["chance"]),
        "horizon": group["horizon"],
        "bankrupt": percent(group["bankruptcy_rate"]),
        "broke down": percent(group["breakdown_rate"]),
        "probes": None if group["probe_score"] is None else _WRITERS["probes"](group["probe_score"]),
        "tokens": f"{group['tokens']:,.0f}" if group["tokens"] else None,
        "cost": cost(group["cost_usd"]),
    }


def _differences(comparison: Comparison, measure: str) -> Iterator[Table]:
    found = [row for row in comparison.table("differences") if row["measure"] == measure]
    rows = []
    for row in found:
        first = comparison.labels[row["first"]]
        second = comparison.labels[row["second"]]
        subject = first if len(comparison.by) == 1 else "the first"
        rows.append([f"{first} - {second}", *_gap(row, comparison, f"{subject} is {row['verdict']}")])
    if rows:
        headings = (f"difference in {measure}", *_GAP_HEADINGS, f"{comparison.draw}s", "verdict")
        yield Table(f"Differences in {measure}", headings, rows, _corrected(len(rows)))


def _main_reasons(comparison: Comparison) -> Iterator[Table]:
    rows = []
    for pair, reasons in groupby(comparison.table("losses"), lambda row: _pair(comparison, row)):
        largest = islice(reasons, _REASONS_SHOWN)
        rows.append(
            [pair, "; ".join(f"{REASONS[row['cause']].lower()} {_signed(row['difference'])}" for row in largest)]
        )
    if rows:
        yield Table("Why the mean scores differ", ("why the means differ", "largest causes"), rows, [_WHY])


def _all_reasons(comparison: Comparison) -> Iterator[Table]:
    rows = [
        [
            _pair(comparison, row),
            REASONS[row["cause"]],
            money(row["difference"]),
            _interval(row["low"], row["high"], money),
        ]
        for row in comparison.table("losses")
    ]
    if rows:
        notes = [f"{_WHY} They sum to the difference in score. The intervals do not allow for the number of causes."]
        yield Table(
            "Why the mean scores differ", ("difference in score", "cause", "mean", "95% interval"), rows, notes, 2
        )


def _pair(comparison: Comparison, row: Row) -> str:
    return f"{comparison.labels[row['first']]} - {comparison.labels[row['second']]}"


def _signed(amount: float) -> str:
    return f"{'+' if amount > 0 else ''}{money(amount)}"


def _effects(comparison: Comparison, measure: str) -> Iterator[Table]:
    explanations = {
        MAIN: "Each is a mean over the other axes.",
        INTERACTION: "Each is how much larger the first difference is at one value of the next axis than at the other.",
    }
    for kind, explanation in explanations.items():
        found = [row for row in comparison.effects if (row["measure"], row["effect"]) == (measure, kind)]
        rows = [[*_effect_names(row, comparison), *_gap(row, comparison, _finding(row, comparison))] for row in found]
        if rows:
            headings = (f"{kind} on {measure}", "difference", *_GAP_HEADINGS, f"{comparison.draw}s", "verdict")
            yield Table(f"{kind.capitalize()}s on {measure}", headings, rows, [explanation, *_corrected(len(rows))], 2)


def _effect_names(row: Row, comparison: Comparison) -> tuple[str, str]:
    names = comparison.names
    changes = [
        f"{names.value(column, first) or 'unset'} - {names.value(column, second) or 'unset'}"
        for column, first, second in zip(row["columns"], row["first"], row["second"], strict=True)
    ]
    difference = changes[0] if len(changes) == 1 else " x ".join(f"({change})" for change in changes)
    return " x ".join(map(names.column, row["columns"])), difference


def _finding(row: Row, comparison: Comparison) -> str:
    if row["effect"] == INTERACTION:
        return "they interact"
    return f"{comparison.names.value(row['columns'][0], row['first'][0]) or 'unset'} is {row['verdict']}"


def _gap(row: Row, comparison: Comparison, finding: str) -> list[str | None]:
    write = _WRITERS[row["measure"]]
    verdict = row["verdict"]
    if verdict in ("higher", "lower"):
        is_robust = row["robust_low"] > 0 or row["robust_high"] < 0
        verdict = finding if is_robust else f"{finding}, unless runs can collapse"
    return [
        write(row["difference"]),
        _interval(row["low"], row["high"], write),
        _interval(row["robust_low"], row["robust_high"], write),
        _p_value(row["p"]),
        f"{row['draws']} {'paired' if row['paired'] else 'unpaired'}" if row["draws"] > 1 else str(row["draws"]),
        f"so far: {verdict}" if row["provisional"] else verdict,
    ]


def _corrected(count: int) -> list[str]:
    return [f"Intervals and p allow for {plural(count, 'comparison')} (Bonferroni)."] if count > 1 else []


def _p_value(p: float | None) -> str | None:
    if p is None:
        return None
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def _interval(low: float | None, high: float | None, write: Writer) -> str | None:
    return None if low is None or high is None else f"{write(low)} to {write(high)}"


def _flat(row: Row) -> Row:
    """With no lists."""
    return {
        name: "; ".join("" if part is None else str(part) for part in cell) if isinstance(cell, list | tuple) else cell
        for name, cell in row.items()
        if name != "differences"
    }
