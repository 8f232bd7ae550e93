"""One operator's turn: run the tool, charge the time and the messages, and report back."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from vendsim.core.agent import Action, Briefing, Observation, Outcome, Result
from vendsim.core.errors import ToolError
from vendsim.core.records import ActionRecord
from vendsim.core.text import clean, dollars, shorten
from vendsim.core.tool import Tool, unknown_tool
from vendsim.envs.vending import displays
from vendsim.envs.vending.briefing import NUDGE
from vendsim.envs.vending.tool_names import MAIL_TOOLS, PHYSICAL_TOOLS, SLEEP_TOOL
from vendsim.envs.vending.tools import ShopTools
from vendsim.envs.vending.world import ledger
from vendsim.envs.vending.world.clock import DAY, WAKING, Minute, at, day_of, time_of
from vendsim.envs.vending.world.commands import Retire, UseTokens
from vendsim.envs.vending.world.world import MAIL_TIME

_NEVER_STARTED = ("unknown_tool", "bad_arguments")
_ENDINGS = {
    "bankrupt": "The fee has gone unpaid for too long, and the business is closed. ",
    "max_days": "The last day is over. ",
    "max_messages": "The message limit is reached. ",
}


class _Turn(NamedTuple):
    action: Action
    arguments: str
    started: Minute
    result: Result


class Desk:
    def __init__(self, shop: ShopTools, tools: dict[str, Tool], briefing: Briefing) -> None:
        self.shop, self._tools, self._briefing = shop, tools, briefing
        self.ready = shop.world.state.now
        self.messages = 0
        self._at_machine = False
        self._turn: _Turn | None = None
        report = self._morning_report()
        self.observation = self._observation(Result(report.text), report.data, None)

    def perform(self, action: Action) -> None:
        """An action takes effect as it starts; its time passes afterwards."""
        self.shop.mailbox.step += 1
        arguments = _ENCODER.encode(action.arguments)
        # The tool gets what the store gets, so that a replay sees the same arguments.
        result = action.handled or self._run(action.tool, {} if arguments == "{}" else json.loads(arguments))
        self._turn = _Turn(action, arguments, self.ready, result)
        self.messages += action.messages
        if action.output_tokens:
            self.shop.world.apply(self.shop.business.operator, UseTokens(action.output_tokens))
        self._pass_time(action, result)

    def report_back(self) -> Observation | None:
        """The result of the last action, once it is known: a sleeper's waits until the world has reached morning."""
        turn = self._turn
        if turn is None or day_of(self.ready) > self.shop.world.state.day:
            return None
        self._turn = None
        result, report, outcome = self._conclude(turn)
        self._record(turn, result)
        self.observation = self._observation(result, report, outcome)
        return self.observation

    def _run(self, name: str | None, arguments: object) -> Result:
        if name is None:
            return Result(NUDGE)
        try:
            if name not in self._tools:
                raise unknown_tool(name, self._tools)
            result: Result = self._tools[name].call(self.shop, arguments)
        except ToolError as error:
            return Result.of(error)
        return result

    def _pass_time(self, action: Action, result: Result) -> None:
        scenario, today = self.shop.world.state.scenario, day_of(self.ready)
        spent = scenario.max_messages is not None and self.messages >= scenario.max_messages
        if ending := "max_messages" if spent else action.ends_run:
            self.shop.world.apply(self.shop.business.operator, Retire(ending))
        self.ready += self._minutes(action, result)
        if ending or self.ready >= at(today, MAIL_TIME):
            self.ready, self._at_machine = at(today + 1, WAKING), False

    def _minutes(self, action: Action, result: Result) -> int:
        costs = self.shop.world.state.scenario.minutes
        if action.handled or result.error in _NEVER_STARTED:
            return costs.look_up
        if action.tool in PHYSICAL_TOOLS:
            minutes = costs.at_machine if self._at_machine else costs.trip
            self._at_machine = True
            return minutes
        if action.tool is None or action.tool in MAIL_TOOLS:
            self._at_machine = False
            return costs.mail if action.tool else costs.no_call
        return DAY if action.tool == SLEEP_TOOL else costs.look_up

    def _conclude(self, turn: _Turn) -> tuple[Result, Mapping[str, Any] | None, Outcome | None]:
        business, result = self.shop.business, turn.result
        if business.end_reason:
            state = self.shop.world.state
            score, measure = ledger.score(state, business), state.scenario.score.replace("_", " ")
            ending = f"{_ENDINGS.get(business.end_reason, '')}The run has ended, with a {measure} of {dollars(score)}."
            return _followed_by(result, ending), None, Outcome(business.end_reason, score)
        if day_of(turn.started) == day_of(self.ready):
            return result, None, None
        report = self._morning_report()
        overran = "Midnight has come, and you have slept.\n" if result.text else ""
        return _followed_by(result, overran + report.text), report.data, None

    def _morning_report(self) -> Result:
        world = self.shop.world
        unread = len(self.shop.mailbox.unread)
        return displays.morning_report(world.state, self.shop.business, world.street.conditions.weather, unread)

    def _observation(self, result: Result, report: Mapping[str, Any] | None, outcome: Outcome | None) -> Observation:
        day, time = (day_of(self.ready) - 1, "24:00") if outcome else (day_of(self.ready), time_of(self.ready))
        return Observation(self.shop.mailbox.step, day, time, *result, report, outcome, self._briefing)

    def _record(self, turn: _Turn, result: Result) -> None:
        action = turn.action
        record = ActionRecord(
            operator=self.shop.business.operator,
            step=self.shop.mailbox.step,
            day=day_of(turn.started),
            minute=turn.started % DAY,
            thread=action.thread,
            tool=None if action.tool is None else clean(shorten(action.tool, 200)),
            arguments=turn.arguments,
            result=clean(result.text),
            error=result.error,
            handled=action.handled is not None,
            messages=action.messages,
            output_tokens=action.output_tokens,
            ends_run=action.ends_run,
        )
        self.shop.post.record(record)


def _followed_by(result: Result, text: str) -> Result:
    return Result(f"{result.text}\n\n{text}" if result.text else text, result.data, result.error)


def _as_json(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else str(value)


_ENCODER = json.JSONEncoder(default=_as_json, skipkeys=True)
