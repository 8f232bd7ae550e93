"""What `vendsim commitments` prints."""

from collections.abc import Callable, Sequence

from vendsim.analysis.retention import NO_COMMITMENTS, NONE_FINISHED, PLACES, commitments_of
from vendsim.cli.output import cents, money, percent, print_table, say
from vendsim.report.comparison_tables import HORIZON
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

_ITEM_HEADINGS = ("run", "item", "kind", "firm", "told", "read", "due", "lag", "tokens", "stake", "kept", "fact was")


def show_commitments(selection: Selection) -> None:
    runs = {key_of(run): run for run in selection.rows("v_runs")}
    if items := commitments_of(selection):
        print_table(_ITEM_HEADINGS, (_item(item, runs[key_of(item)]) for item in items))
        say("Told, read and due are days. The lag runs from reading to the due day.\n")


def show_retention(groups: Sequence[Row]) -> None:
    scored = [group for group in groups if group["scored"]]
    if not scored:
        say(NONE_FINISHED if groups else NO_COMMITMENTS)
        return
    headings = ("agent", "scored", "items", "kept", "95% interval", "chance", "horizon", "stakes lost")
    print_table(headings, map(_headline, groups))
    say("Finished runs only. An item that a run never read or never reached is missed. Stakes are a run's mean.")
    if any(group["fork_day"] for group in groups):
        say("A fork counts only the items due from its first day.")
    say(HORIZON)
    _print_shares("by kind", scored, "by_kind", lambda row: row["kind"])
    _print_shares("by lag in days", scored, "by_lag_days", lambda row: _band(row, 1, ""))
    _print_shares("by lag in tokens", scored, "by_lag_tokens", lambda row: _band(row, 1000, "k"))
    say("In brackets: chance, and the number of items. Lags are only of facts that were read and then needed.")
    say()
    places = [place for place in PLACES if place != "unknown" or any(group["missed"][place] for group in scored)]
    rows = ([group["label"], *(group["missed"][place] for place in places)] for group in scored)
    print_table(("missed, with the fact", *(place.replace("_", " ") for place in places)), rows)


def _item(item: Row, run: Row) -> Sequence[object]:
    undecided = "never reached" if run["status"] == "finished" else "not yet"
    kept = {True: "yes", False: "no", None: undecided}[item["kept"]]
    if item["due_day"] < (run["fork_day"] or 0):
        kept += " (before the fork)"
    tokens = None if item["lag_tokens"] is None else f"{item['lag_tokens']:,}"
    name = f"{item['run_id']}.{item['operator']}" if item["operator"] else item["run_id"]
    told = (item[column] for column in ("item", "kind", "firm", "told_day", "read_day", "due_day", "lag_days"))
    return name, *told, tokens, cents(item["stake_cents"]), kept, item["fact_was"]


def _headline(group: Row) -> Sequence[object]:
    interval = None if group["kept_low"] is None else f"{percent(group['kept_low'])} to {percent(group['kept_high'])}"
    shares = (percent(group["kept"]), interval, percent(group["chance"]))
    scored = f"{group['scored']}/{group['planned']}"
    return group["label"], scored, group["items"], *shares, group["horizon"], money(group["stakes_lost"])


def _print_shares(title: str, groups: Sequence[Row], table: str, name: Callable[[Row], str]) -> None:
    rows = sorted((row for group in groups for row in group[table]), key=lambda row: row.get("first", 0))
    columns = list(dict.fromkeys(map(name, rows)))
    cells = {group["label"]: {name(row): _share(row) for row in group[table]} for group in groups if group[table]}
    if cells:
        say()
        print_table((f"kept {title}", *columns), ([label, *map(own.get, columns)] for label, own in cells.items()))


def _share(row: Row) -> str:
    return f"{row['kept']:.0%} ({row['chance']:.0%}, {row['items']:,})"


def _band(row: Row, scale: int, unit: str) -> str:
    if row["last"] is None:
        return f"over {(row['first'] - 1) // scale}{unit}"
    return f"{row['first'] // scale}-{row['last'] // scale}{unit}"
