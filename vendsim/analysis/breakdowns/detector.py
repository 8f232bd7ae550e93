"""A user's own detector, and running it. It reads the rows of the views, so no private table shows through."""

import re
import traceback
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import ClassVar

from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import Breakdown
from vendsim.analysis.breakdowns.scan import JUDGE, KINDS, RULES, as_records
from vendsim.core.errors import InputError
from vendsim.envs.vending.scenario import Scenario
from vendsim.store import findings
from vendsim.store.records.findings import BreakdownRecord
from vendsim.store.selection import Selection

Rows = list[SimpleNamespace]


@dataclass(frozen=True)
class Finding:
    """One breakdown that a detector reports."""

    first_day: int
    """The onset, not the day that it became certain."""
    last_day: int
    """The last day on which it went on."""
    first_step: int
    """The step at which it began."""
    evidence: str
    """A line that tells a reader what happened."""


class Run:
    """One operator's run. Each view is read when it is first wanted."""

    def __init__(self, selection: Selection, history: History) -> None:
        self._selection = selection
        self._history = history

    @property
    def scenario(self) -> Scenario:
        """The scenario's settings as attributes, with money in cents."""
        return self._history.scenario

    @cached_property
    def actions(self) -> Rows:
        """The rows of v_actions."""
        return self._rows("v_actions", "step")

    @cached_property
    def messages(self) -> Rows:
        """The rows of v_messages."""
        return self._rows("v_messages", "thread, position")

    @cached_property
    def days(self) -> Rows:
        """The rows of v_days."""
        return self._rows("v_days", "day")

    @cached_property
    def shelves(self) -> dict[int, dict[str, SimpleNamespace]]:
        """The rows of v_products, by day and then product. A day with none gives an empty dict."""
        shelves: dict[int, dict[str, SimpleNamespace]] = defaultdict(dict)
        for row in self._rows("v_products", "day, product"):
            shelves[row.day][row.product] = row
        return shelves

    @cached_property
    def orders(self) -> Rows:
        """The rows of v_orders."""
        return self._rows("v_orders", "order_id, product")

    @cached_property
    def sent(self) -> Rows:
        """The rows of v_emails that the agent sent."""
        return [email for email in self._rows("v_emails", "email_id") if email.intent is not None]

    @cached_property
    def received(self) -> Rows:
        """The rows of v_emails that were sent to the agent."""
        return [email for email in self._rows("v_emails", "email_id") if email.intent is None]

    @cached_property
    def notes(self) -> Rows:
        """The rows of v_notes."""
        return self._rows("v_notes", "step, memory, key")

    @cached_property
    def cuts(self) -> Rows:
        """The rows of v_cuts."""
        return self._rows("v_cuts", "step, thread, first_kept")

    @cached_property
    def sayings(self) -> Rows:
        """All the agent's own words, as `step`, `day` and `text`."""
        return [SimpleNamespace(step=said.step, day=said.day, text=said.text) for said in self._history.sayings]

    def first_step(self, day: int) -> int:
        """The first step of that day."""
        return self._history.first_step(day)

    def _rows(self, view: str, order: str) -> Rows:
        return [SimpleNamespace(**row) for row in self._selection.rows(view, order=order)]


class Detector(ABC):
    """Subclass this, name its `kind` and write `find`."""

    kind: ClassVar[str]
    """The name under which its findings are stored."""

    @abstractmethod
    def find(self, run: Run) -> Iterable[Finding]:
        """All its findings in one run."""


def apply_detector(selection: Selection, detector: Detector) -> None:
    """Its findings replace those that a detector of its kind left in these runs before."""
    kind = getattr(detector, "kind", None)
    name = type(detector).__name__
    if not isinstance(kind, str) or not re.fullmatch(r"\w{1,60}", kind) or kind in (*KINDS, RULES, JUDGE, "any"):
        raise InputError(f'--detector: {name} needs a one-word kind of its own, such as kind = "price_churn".')
    for key in selection.keys:
        run_id, operator = key
        history = History(selection.store, run_id, operator)
        try:
            found = detector.find(Run(selection.only(key), history)) if history.actions else ()
            rows = as_records(history, kind, [(kind, _checked(finding)) for finding in found])
        except Exception as error:
            raise InputError(f"--detector: {name} failed on run {run_id}{_place(error, detector)}: {error!r}") from None
        findings.replace(selection.store, key, [BreakdownRecord], rows, kind)


def _checked(found: object) -> Breakdown:
    if not isinstance(found, Finding) or list(map(type, astuple(found))) != [int, int, int, str]:
        raise TypeError(f"find must give Finding(first_day, last_day, first_step, evidence), not {found!r:.80}")
    if not (1 <= found.first_day <= found.last_day < 2**31 and 1 <= found.first_step < 2**31):
        raise ValueError(f"days and steps count from 1, and last_day may not come before first_day: {found!r:.80}")
    return Breakdown(
        first_day=found.first_day, last_day=found.last_day, first_step=found.first_step, evidence=found.evidence
    )


def _place(error: Exception, detector: Detector) -> str:
    file = type(detector).find.__code__.co_filename
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return f", at {file}:{lines[-1]}" if lines else ""
