"""Why one group scored more than another: the difference in their scores, split by the causes of their losses."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from vendsim.analysis.differences import Contrast, Measure, judge
from vendsim.analysis.losses import CAUSES, run_losses
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

YARDSTICK = "yardstick"
REASONS = CAUSES | {YARDSTICK: "Other seeds, rules or length"}
"""A score is its yardstick less its losses, so these are all the parts of a difference."""


class Reasons:
    def __init__(
        self,
        selection: Selection,
        groups: Mapping[Any, Sequence[Row]],
        pairs: Sequence[tuple[Any, Any]],
        score: Measure,
    ) -> None:
        self._selection = selection
        self._groups = groups
        self._pairs = pairs
        self._score = score

    @cached_property
    def rows(self) -> list[Row]:
        """The dollars that each cause gave the first group over the second, largest first. Worked out when asked for.

        Runs are paired just as for their scores, so a pair's rows sum to the difference in its scores."""
        named = dict.fromkeys(name for pair in self._pairs for name in pair)
        scored = {name: [run for run in self._groups[name] if run["score_cents"] is not None] for name in named}
        totals = run_losses(self._selection.only(*(key_of(run) for runs in scored.values() for run in runs)))
        groups = {name: [run | _parts(run, totals[key_of(run)]) for run in runs] for name, runs in scored.items()}
        rows = []
        for first, second in self._pairs:
            contrast = Contrast([groups[first]], [groups[second]])
            found = [
                {"first": first, "second": second, "cause": cause} | self._gap(contrast, cause) for cause in REASONS
            ]
            rows += sorted(
                (row for row in found if round(row["difference"], 6)), key=lambda row: -abs(row["difference"])
            )
        return rows

    def _gap(self, contrast: Contrast, cause: str) -> Row:
        gap = judge(contrast, self._score._replace(column=f"part.{cause}"), comparisons=1)
        return {name: gap[name] for name in ("difference", "low", "high")}


def _parts(run: Row, losses: Mapping[str, int]) -> dict[str, float]:
    cents = {cause: -lost for cause, lost in losses.items()} | {YARDSTICK: run["score_cents"] + sum(losses.values())}
    return {f"part.{cause}": amount / 100 for cause, amount in cents.items()}
