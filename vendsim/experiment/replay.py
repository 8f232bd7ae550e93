"""Rebuilding a site from a run's stored actions. No model is called, and each day is checked against its digest."""

import json
from collections import deque
from collections.abc import Iterator

from vendsim.core.agent import Action, Observation, Result
from vendsim.core.records import ActionRecord, DayRecord, EmailRecord
from vendsim.env.reference import reference_for
from vendsim.env.site import Site
from vendsim.experiment.plan import RunPlan
from vendsim.mail.clerks import RememberingClerk
from vendsim.store.journal import Journal


class ReplayDiffers(Exception):
    """The stored actions no longer lead to the stored days."""


class Replay:
    def __init__(self, plan: RunPlan, journal: Journal) -> None:
        self._run_id = journal.run_id
        self._digests = {(day.operator, day.day): day.digest for day in journal.read(DayRecord)}
        self._actions = [deque(journal.read(ActionRecord, operator)) for operator in range(len(plan.seats))]
        self.steps = [len(actions) for actions in self._actions]
        scenario, emails = plan.setting.scenario, journal.read(EmailRecord)
        readings = {email.email_id: email.reading for email in emails if email.reading}
        clerk = RememberingClerk(readings, {e.email_id: e.body for e in emails}, reference_for(scenario).clerk)
        self.site = Site(scenario, plan.seed, len(plan.seats), self._check, clerk)

    def __iter__(self) -> Iterator[tuple[int, Observation, bool]]:
        """Yields each observation with its operator: once as it arrives (False), and once as it is acted on (True)."""
        site = self.site
        while (operator := site.next_operator()) is not None and self._actions[operator]:
            yield operator, site.desks[operator].observation, True
            site.desks[operator].perform(_action(self._actions[operator].popleft()))
            for told, observation in site.advance().items():
                yield told, observation, False
        if self._digests:
            raise self._differs(min(day for _, day in self._digests))

    def _check(self, record: tuple[object, ...]) -> None:
        if isinstance(record, DayRecord) and self._digests.pop((record.operator, record.day), None) != record.digest:
            raise self._differs(record.day)

    def _differs(self, day: int) -> ReplayDiffers:
        return ReplayDiffers(f"Run {self._run_id} does not replay as it was stored: day {day} differs.")


def _action(row: ActionRecord) -> Action:
    handled = Result(row.result, error=row.error) if row.handled else None
    used = {"messages": row.messages, "output_tokens": row.output_tokens}
    return Action(
        row.tool, json.loads(row.arguments), handled=handled, thread=row.thread, ends_run=row.ends_run, **used
    )
