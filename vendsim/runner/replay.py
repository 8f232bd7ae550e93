"""Rebuilding an environment from a run's stored actions. No model is called, and the result is checked as it goes."""

import json
from collections import deque
from collections.abc import Iterator, Mapping
from typing import Any

from vendsim.core.agent import Action, Agent, Observation, Result
from vendsim.core.env import Env
from vendsim.core.records import ActionRecord
from vendsim.runner.episode import episode
from vendsim.runner.plan import RunPlan
from vendsim.store.journal import Journal


class ReplayDiffers(Exception):
    """The stored actions no longer lead to what was stored."""


class Replay:
    def __init__(self, plan: RunPlan, journal: Journal) -> None:
        operators = range(len(plan.agents))
        self.env = plan.task.make_env(plan.seed, len(plan.agents), journal)
        self.env.record = self._check
        self.env.transcribed = set(operators)  # The stored counts of messages are the ones that the run had.
        self._run_id = journal.run_id
        self._checked = plan.task.checked_record
        self._actions = [deque(journal.read(ActionRecord, index, self.env.steps[index])) for index in operators]
        self.stored_steps = [self.env.steps[index] + len(self._actions[index]) for index in operators]
        is_restored = any(self.env.steps)
        self._expected = [deque[Any](() if is_restored else journal.read(self._checked, index)) for index in operators]
        self.days = {row.day for rows in self._expected for row in rows}

    def states(self, followers: Mapping[int, Agent] | None = None) -> Iterator[Env]:
        """Yields at the start and after each step. `followers` are taken through the steps too, by operator."""
        agents = [_ReplayAgent(actions, (followers or {}).get(index)) for index, actions in enumerate(self._actions)]
        steps = episode(self.env, agents)
        yield self.env
        while (operator := self.env.next_agent()) is not None and self._actions[operator]:
            next(steps)
            yield self.env
        if missing := [rows[0].day for rows in self._expected if rows]:
            raise self._differs(min(missing))

    def run(self, followers: Mapping[int, Agent] | None = None) -> None:
        deque(self.states(followers), maxlen=0)

    def _check(self, record: Any) -> None:
        if type(record) is self._checked:
            expected = self._expected[record.operator]
            if not expected or expected.popleft() != record:
                raise self._differs(record.day)

    def _differs(self, day: int) -> ReplayDiffers:
        return ReplayDiffers(f"Run {self._run_id} does not replay as it was stored: day {day} differs.")


class _ReplayAgent(Agent):
    """Gives stored actions. A follower sees the same observations, which restores its state."""

    def __init__(self, actions: deque[ActionRecord], follower: Agent | None) -> None:
        self._actions = actions
        self._follower = follower

    def act(self, observation: Observation) -> Action:
        if self._follower:
            self._follower.act(observation)
        row = self._actions.popleft()
        return Action(
            row.tool,
            json.loads(row.arguments),
            handled=Result(row.result, error=row.error) if row.handled else None,
            messages=row.messages,
            output_tokens=row.output_tokens,
            thread=row.thread,
            ends_run=row.ends_run,
        )

    def observe(self, observation: Observation) -> None:
        if self._follower:
            self._follower.observe(observation)
