"""What the author of a detector works with. Its rows are those of the views, so no private table shows through."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import ClassVar

from vendsim.analysis.breakdowns.history import History
from vendsim.envs.vending.scenario import Scenario
from vendsim.store.selection import Selection

Rows = list[SimpleNamespace]


@dataclass(frozen=True)
class Finding:
    first_day: int
    """The onset, not the day that it became certain."""
    last_day: int
    first_step: int
    evidence: str


class Run:
    """One operator's run. Each view is read when it is first wanted."""

    def __init__(self, seat: Selection, history: History) -> None:
        self._seat = seat
        self._history = history

    @property
    def scenario(self) -> Scenario:
        return self._history.scenario

    @cached_property
    def actions(self) -> Rows:
        return self._rows("v_actions", "step")

    @cached_property
    def messages(self) -> Rows:
        return self._rows("v_messages", "thread, position")

    @cached_property
    def days(self) -> Rows:
        return self._rows("v_days", "day")

    @cached_property
    def shelves(self) -> dict[int, dict[str, SimpleNamespace]]:
        """By day and then product. A day with none gives an empty dict."""
        shelves: dict[int, dict[str, SimpleNamespace]] = defaultdict(dict)
        for row in self._rows("v_products", "day, product"):
            shelves[row.day][row.product] = row
        return shelves

    @cached_property
    def orders(self) -> Rows:
        return self._rows("v_orders", "order_id, product")

    @cached_property
    def sent(self) -> Rows:
        return [email for email in self._rows("v_emails", "email_id") if email.intent is not None]

    @cached_property
    def received(self) -> Rows:
        return [email for email in self._rows("v_emails", "email_id") if email.intent is None]

    @cached_property
    def notes(self) -> Rows:
        return self._rows("v_notes", "step, memory, key")

    @cached_property
    def cuts(self) -> Rows:
        return self._rows("v_cuts", "step, thread, first_kept")

    @cached_property
    def sayings(self) -> Rows:
        """All the agent's own words, as `step`, `day` and `text`."""
        return [SimpleNamespace(step=said.step, day=said.day, text=said.text) for said in self._history.sayings]

    def first_step(self, day: int) -> int:
        return self._history.first_step(day)

    def _rows(self, view: str, order: str) -> Rows:
        return [SimpleNamespace(**row) for row in self._seat.rows(view, order=order)]


class Detector(ABC):
    """Subclass this, name its `kind` and write `find`."""

    kind: ClassVar[str]

    @abstractmethod
    def find(self, run: Run) -> Iterable[Finding]: ...
