"""How far the unfinished runs have come."""

from collections.abc import Sequence

from vendsim.envs.vending.scenario import Scenario
from vendsim.store.database import Row
from vendsim.store.selection import Key, Selection, key_of

_LEAST_SHARE_TO_JUDGE_A_PACE = 0.02


def progress_of(selection: Selection, runs: Sequence[Row], scenario: Scenario) -> list[Row]:
    """For each of these rows of v_runs that has not finished. `share` is of whichever limit it is nearer to."""
    unfinished = [run for run in runs if run["status"] != "finished"]
    own = selection.only(*map(key_of, unfinished))
    messages = _totals(own, "actions", "messages")
    seconds = _totals(own, "model_calls", "seconds")
    rows = []
    for run in unfinished:
        sent = int(messages.get(key_of(run), 0))
        limits = ((run["days"], scenario.max_days), (sent, scenario.max_messages))
        share = min(1, max(used / limit for used, limit in limits if limit))
        left = _seconds_left(run, share, seconds.get(key_of(run), 0))
        progress = {"error": run["error"], "messages": sent, "share": share, "seconds_left": left}
        rows.append({"run_id": run["run_id"], "operator": run["operator"]} | progress)
    return rows


def _seconds_left(run: Row, share: float, seconds: float) -> float | None:
    """By the time that its model calls have taken. A fork made none for its parent's days."""
    if run["status"] != "running" or not seconds or not run["days"]:
        return None
    own_share = share * (1 - ((run["fork_day"] or 1) - 1) / run["days"])
    return seconds * (1 - share) / own_share if own_share >= _LEAST_SHARE_TO_JUDGE_A_PACE else None


def _totals(selection: Selection, table: str, column: str) -> dict[Key, float]:
    query = f"SELECT run_id, operator, SUM({column}) FROM {table} WHERE {selection.condition} GROUP BY run_id, operator"
    return {(run_id, operator): float(total) for run_id, operator, total in selection.store.table(query)[1]}
