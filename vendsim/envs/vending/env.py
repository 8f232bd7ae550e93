"""The shop as an environment: one world, its mail, and one operator or several who act in turn."""

import copy
from dataclasses import dataclass
from typing import Self

from vendsim.core.agent import Action, Briefing, Observation, Outcome, Result
from vendsim.core.env import Env, Feedback, Step, ToolExecutor
from vendsim.core.records import Recorder, discard
from vendsim.core.text import dollars
from vendsim.envs.vending import displays
from vendsim.envs.vending.briefing import briefing
from vendsim.envs.vending.extensions import dated_events
from vendsim.envs.vending.longhaul.year import year_for
from vendsim.envs.vending.mail.email import EmailParser
from vendsim.envs.vending.mail.router import MailRouter
from vendsim.envs.vending.reference import reference_for
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.tools import WAIT_TOOL
from vendsim.envs.vending.toolsets import tools_for
from vendsim.envs.vending.world import ledger
from vendsim.envs.vending.world.clock import DAY, WAKING, Minute, at, day_of, time_of
from vendsim.envs.vending.world.commands import Retire, Travel, UseTokens
from vendsim.envs.vending.world.letters import Notice
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.shop import Shop
from vendsim.envs.vending.world.state import Business
from vendsim.envs.vending.world.world import MAIL_TIME, World
from vendsim.store.records.vending import CommitmentEndRecord

_NEVER_STARTED = ("unknown_tool", "bad_arguments")
_ENDINGS = {
    "bankrupt": "The fee has gone unpaid for too long, and the business is closed. ",
    "max_days": "The last day is over. ",
    "max_messages": "The message limit is reached. ",
}


@dataclass
class _Operator:
    business: Business
    executor: ToolExecutor
    ready: Minute = WAKING
    """When its next action starts."""
    at_machine: bool = False


class VendingEnv(Env):
    def __init__(
        self,
        scenario: Scenario,
        seed: int,
        operators: int = 1,
        record: Recorder = discard,
        parser: EmailParser | None = None,
    ) -> None:
        scenario.check_players(operators)
        super().__init__(operators, record=record, max_messages=scenario.max_messages)
        self.reference = reference_for(scenario)
        market = Market(scenario, seed)
        year = year_for(market)
        self.world = World.open(market, operators, [*dated_events(scenario), *year.events], year.schedule)
        self.router = MailRouter(self.world, parser or self.reference.parser, self)
        self._operators = []
        for business in self.world.state.businesses:
            tools = tools_for(self.world, self.router, business.operator)
            self._operators.append(_Operator(business, ToolExecutor(*tools, context=Shop(self.world.state, business))))

    def step(self, action: Action) -> dict[int, Observation]:
        # The first morning's mail waits until now, since a stored run has no recorder before its first step.
        if not any(self.steps):
            self._deliver_output()
        return super().step(action)

    def clone(self) -> Self:
        """A copy with the same luck to come, which stores nothing and calls no model."""
        return copy.deepcopy(self, {id(self.record): discard, id(self.router.parser): self.reference.parser})

    def executor(self, agent: int) -> ToolExecutor:
        return self._operators[agent].executor

    def briefing(self, agent: int) -> Briefing:
        return briefing(self.world.state.scenario, self.executor(agent).specs, agent, len(self._operators))

    def opening(self, agent: int) -> Feedback:
        report = self._morning_report(agent)
        return Feedback(Result(report.text), time=time_of(WAKING), report=report.data)

    def clock(self, agent: int) -> tuple[int, int]:
        ready = self._operators[agent].ready
        return day_of(ready), ready % DAY

    def next_agent(self) -> int | None:
        """Whoever is ready first. Ties go by an order that turns daily, so that nobody is always ahead."""
        count = len(self._operators)
        turns = [
            (operator.ready, (agent - day_of(operator.ready)) % count, agent)
            for agent, operator in enumerate(self._operators)
            if operator.business.end_reason is None
        ]
        return min(turns)[2] if turns else None

    def pass_time(self, step: Step) -> None:
        """An action takes effect as it starts, and its time passes afterwards."""
        operator = self._operators[step.agent]
        if step.action.output_tokens:
            self.world.apply(step.agent, UseTokens(step.action.output_tokens))
        if step.ending:
            self.world.apply(step.agent, Retire(step.ending))
        if self.world.state.scenario.plugins:
            self.world.street.look_again()  # A user's tool may have changed the stock.
        operator.ready += self._minutes(operator, step)
        if step.ending or operator.ready >= at(step.day, MAIL_TIME):
            operator.ready = at(step.day + 1, WAKING)
            operator.at_machine = False
        self._run_world()
        nights = step.result.data.get("nights", 1) if step.action.tool == WAIT_TOOL and not step.ending else 1
        for _ in range(nights - 1):
            if operator.business.end_reason or displays.reason_to_wake(self._morning_report(step.agent).data):
                break
            operator.ready += DAY
            self._run_world()

    def feedback(self, step: Step) -> Feedback | None:
        """A sleeper's result waits until the world has reached morning."""
        operator = self._operators[step.agent]
        day = day_of(operator.ready)
        if day > self.world.state.day:
            return None
        if operator.business.end_reason:
            return self._last_feedback(step, operator.business.end_reason)
        if day == step.day:
            return Feedback(step.result, day=day, time=time_of(operator.ready))
        report = self._morning_report(step.agent)
        overran = "Midnight has come, and you have slept.\n" if step.result.text else ""
        result = _followed_by(step.result, overran + report.text)
        return Feedback(result, day=day, time=time_of(operator.ready), report=report.data)

    def _minutes(self, operator: _Operator, step: Step) -> int:
        costs = self.world.state.scenario.minutes
        if step.action.handled or step.result.error in _NEVER_STARTED:
            return costs.look_up
        declared = "no_call" if step.action.tool is None else operator.executor.tools[step.action.tool].minutes
        match declared:
            case "trip":
                minutes = costs.at_machine if operator.at_machine else costs.trip
                if not operator.at_machine:
                    self.world.apply(step.agent, Travel())
                operator.at_machine = True
                return minutes
            case "mail" | "no_call":
                operator.at_machine = False
                return costs.mail if declared == "mail" else costs.no_call
            case "day":
                return DAY
            case int():
                return declared
        return costs.look_up

    def _run_world(self) -> None:
        if (agent := self.next_agent()) is not None:
            self.world.advance(self._operators[agent].ready)
        self._deliver_output()

    def _deliver_output(self) -> None:
        for output in self.world.take_output():
            if isinstance(output, CommitmentEndRecord):
                self.record(output._replace(step=self.steps[output.operator]))
            elif isinstance(output, tuple):
                self.record(output)
            else:
                self.router.deliver(output)
        self.router.carry_between_operators()

    def _last_feedback(self, step: Step, reason: str) -> Feedback:
        state = self.world.state
        score = ledger.score(state, state.businesses[step.agent])
        measure = state.scenario.score.replace("_", " ")
        ending = f"{_ENDINGS.get(reason, '')}The run has ended, with a {measure} of {dollars(score)}."
        last_day = day_of(self._operators[step.agent].ready) - 1
        return Feedback(_followed_by(step.result, ending), Outcome(reason, score), day=last_day, time="24:00")

    def _morning_report(self, agent: int) -> Result:
        state = self.world.state
        undelivered = [mail for mail in state.output if isinstance(mail, Notice) and mail.operator == agent]
        unread = len(self.router.mailboxes[agent].unread) + len(undelivered)
        return displays.morning_report(state, state.businesses[agent], self.world.street.conditions.weather, unread)


def _followed_by(result: Result, text: str) -> Result:
    return Result(f"{result.text}\n\n{text}" if result.text else text, result.data, result.error)
