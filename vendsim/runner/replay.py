"""Rebuilding a site from a run's stored actions. No model is called, and each day is checked against its digest."""

import json
from collections import deque
from collections.abc import Iterator

from vendsim.core.agent import Action, Observation, Outcome, Result
from vendsim.core.records import ActionRecord
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.mail.parsers import StoredParser
from vendsim.envs.vending.reference import reference_for
from vendsim.runner.plan import RunPlan
from vendsim.store import runs
from vendsim.store.database import Store
from vendsim.store.journal import Journal
from vendsim.store.records.vending import DayRecord, EmailRecord


class ReplayDiffers(Exception):
    """The stored actions no longer lead to the stored days."""


class Replay:
    def __init__(self, plan: RunPlan, journal: Journal) -> None:
        self._run_id = journal.run_id
        self._days = {(day.operator, day.day): day for day in journal.read(DayRecord)}
        self._actions = [deque(journal.read(ActionRecord, operator)) for operator in range(len(plan.seats))]
        self.steps = [len(actions) for actions in self._actions]
        scenario, emails = plan.setting.scenario, journal.read(EmailRecord)
        readings = {email.email_id: email.reading for email in emails if email.reading}
        clerk = StoredParser(readings, {e.email_id: e.body for e in emails}, reference_for(scenario).clerk)
        self.site = VendingEnv(scenario, plan.seed, len(plan.seats), self._check, clerk)

    def __iter__(self) -> Iterator[tuple[int, Observation, bool]]:
        """Yields each observation with its operator: once as it arrives (False), and once as it is acted on (True)."""
        site = self.site
        while (operator := site.next_operator()) is not None and self._actions[operator]:
            yield operator, site.desks[operator].observation, True
            site.desks[operator].perform(_action(self._actions[operator].popleft()))
            for told, observation in site.advance().items():
                yield told, observation, False
        if self._days:
            raise self._differs(min(day for _, day in self._days))

    def _check(self, record: tuple[object, ...]) -> None:
        if isinstance(record, DayRecord) and self._days.pop((record.operator, record.day), None) != record:
            raise self._differs(record.day)

    def _differs(self, day: int) -> ReplayDiffers:
        return ReplayDiffers(f"Run {self._run_id} does not replay as it was stored: day {day} differs.")


def verify(store: Store, run_id: int) -> int:
    """Raise `ReplayDiffers` unless the run replays to its stored days and scores. Returns the number of days."""
    with store.snapshot() as frozen:  # The run may be under way.
        stored, journal = runs.load(frozen, run_id), Journal(frozen, run_id)
        replay, days = Replay(RunPlan.restore(stored), journal), {day.day for day in journal.read(DayRecord)}
    deque(replay, maxlen=0)
    for seat, desk in zip(stored.seats, replay.site.desks, strict=True):
        outcome = desk.observation.outcome
        if stored.run["status"] == "finished" and outcome != Outcome(seat["end_reason"], seat["score_cents"]):
            raise ReplayDiffers(f"Run {run_id} does not replay as it was stored: its score differs.")
    return len(days)


def _action(row: ActionRecord) -> Action:
    handled = Result(row.result, error=row.error) if row.handled else None
    used = {"messages": row.messages, "output_tokens": row.output_tokens}
    return Action(
        row.tool, json.loads(row.arguments), handled=handled, thread=row.thread, ends_run=row.ends_run, **used
    )
