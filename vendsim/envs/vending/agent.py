"""The model agent in a shop: its wording, its worked example, its probes and its sub-agent."""

from collections.abc import Sequence
from string import Template
from typing import Any

from vendsim.agents.context import Conversation
from vendsim.agents.llm_agent import FORGETS, LlmAgent
from vendsim.agents.memory import BUILT_IN
from vendsim.agents.memory.base import MorningNews
from vendsim.agents.memory.computer import Computer
from vendsim.agents.memory.summary import Summary
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import AgentSpec, ExampleStep
from vendsim.core.agent import MAIN, Action, Observation, Result
from vendsim.core.tool import ToolSpec
from vendsim.envs.vending import subagent
from vendsim.envs.vending.displays import reason_to_wake
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.probes import Prober
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.tools import SLEEP_TOOL, WAIT_TOOL
from vendsim.envs.vending.toolsets import BUILT_IN_TOOLS

DELEGATES = "You cannot work at the machine yourself: your sub-agent does that on your instructions."
READ_THE_RECEIPT = (
    "The day has not ended, so that you can first check the receipt for your email above. If it is right, wait again. "
    "If not, withdraw the email and use send_order, which needs no such check."
)
# A model that sends the same mail with every wait must still reach tomorrow.
MAX_STOPPED_WAITS_A_DAY = 2
_SUMMARY_REQUEST = """\
You run a vending machine business, and the messages below are about to leave your context.

Your summary so far:
{summary}

The messages:
{transcript}

Write your new summary, in at most {max_words} words and with nothing else. Keep what you will need: suppliers and \
their addresses, what goods cost, open orders and when they are due, your prices, what sells, and your plans."""


class ShopSummary(Summary):
    request = _SUMMARY_REQUEST


class ShopComputer(Computer):
    instructions = (
        "You have a computer with bash, Python, NumPy and SciPy. It cannot reach the shop or its suppliers. Files in "
        "/testbed last for the whole run, so keep your notes there, and do your sums in code. All that you have done "
        "and seen is in /testbed/history, to search with grep."
    )


class ShopAgent(LlmAgent):
    built_in_memories = BUILT_IN | {"summary": ShopSummary}
    computer = ShopComputer
    example_intro = "First, a worked example of how to start the business."

    def __init__(self, spec: AgentSpec, env: VendingEnv, services: AgentServices) -> None:
        spec = with_example_filled(spec, env.world.state.scenario)
        super().__init__(spec, env.observe(services.operator).briefing, services)
        self._prober = Prober(self, env)

    def observe(self, observation: Observation) -> None:
        super().observe(observation)
        self._prober.observe(observation)

    def handle(self, name: str, arguments: dict[str, object]) -> Action | None:
        if name in (SLEEP_TOOL, WAIT_TOOL) and self.notes.get("unread_receipt") == self._reply_step():
            return Action(name, arguments, handled=Result(READ_THE_RECEIPT, error="unread_receipt"))
        if name == WAIT_TOOL:
            # A night at a time, so that the memories are asked each morning.
            self.notes.setdefault("nights_left", BUILT_IN_TOOLS[WAIT_TOOL].check(arguments)["days"])
            return Action(WAIT_TOOL, {"days": 1})
        return super().handle(name, arguments)

    def hear(self, observation: Observation, missed_report: str = "", news: MorningNews | None = None) -> None:
        if "nights_left" in self.notes and observation.report:
            self.notes["nights_left"] -= 1
            news = self.morning_news(observation.day)
            if self.notes["nights_left"] and not (news.ends_wait or reason_to_wake(observation.report)):
                return
        self.notes.pop("nights_left", None)
        day, stopped = self.notes.get("stopped_waits", (0, 0))
        stopped = stopped if day == observation.day else 0
        if observation.data.get("needs_checking") and not observation.report and stopped < MAX_STOPPED_WAITS_A_DAY:
            self.notes["unread_receipt"] = self._reply_step()
        super().hear(observation, missed_report, news)
        if observation.error == "unread_receipt":
            self.notes["stopped_waits"] = [observation.day, stopped + 1]
            self.conversation.close_calls("Not run, as the day did not end.")

    def _reply_step(self) -> int:
        return self.conversation.window.turns[-1].step


class DelegatingAgent(ShopAgent):
    """As in the paper, a sub-agent does all work at the machine."""

    rules = (DELEGATES, FORGETS)

    def __init__(self, spec: AgentSpec, env: VendingEnv, services: AgentServices) -> None:
        super().__init__(spec, env, services)
        notes = services.notebook.section("sub_agent")
        self._sub = subagent.SubAgent(self.briefing, notes, self._sub_conversation)
        self._acting_thread = MAIN

    def act(self, observation: Observation) -> Action:
        action = super().act(observation)
        self._acting_thread = action.thread
        return action

    def forget(self, observation: Observation) -> None:
        self._acting_thread = MAIN
        super().forget(observation)

    def hear(self, observation: Observation, missed_report: str = "", news: MorningNews | None = None) -> None:
        if self._acting_thread == MAIN:
            super().hear(observation, self._sub.take_report())
        else:
            self._sub.observe(observation)

    def offered_tools(self) -> dict[str, ToolSpec]:
        own = {name: spec for name, spec in super().offered_tools().items() if name not in subagent.PHYSICAL_TOOLS}
        return own | {name: found.spec for name, found in subagent.TOOLS.items()}

    def handle(self, name: str, arguments: dict[str, object]) -> Action | None:
        if name in subagent.TOOLS:
            return self._sub.call(name, arguments)
        return super().handle(name, arguments)

    def conversations(self) -> list[Conversation]:
        return [self.conversation, self._sub.conversation]

    def _sub_conversation(self, tools: Sequence[ToolSpec]) -> Conversation:
        spec = self.spec.model_copy(update={"context_tokens": subagent.WINDOW_TOKENS})
        return Conversation(self.new_window(subagent.THREAD), self.services, spec, tools)


def shop_agent(spec: AgentSpec, env: VendingEnv, services: AgentServices) -> ShopAgent:
    kind = DelegatingAgent if spec.subagent else ShopAgent
    return kind(spec, env, services)


def with_example_filled(spec: AgentSpec, scenario: Scenario) -> AgentSpec:
    """Small models copy their example word for word, so it must name a supplier and products that exist."""
    supplier = scenario.suppliers[0]
    sold = [product for product in scenario.products if supplier.carries(product.id)]
    names = {size: next((p for p in sold if p.size == size), sold[0]).name for size in ("small", "large")}
    names |= {"supplier": supplier.email, "company": supplier.name}
    names |= {"address": scenario.address, "account": scenario.account_number}

    def fill(value: Any) -> Any:
        return Template(value).safe_substitute(names) if isinstance(value, str) else value

    steps = [
        ExampleStep(tool=step.tool, arguments={k: fill(v) for k, v in step.arguments.items()}, result=fill(step.result))
        for step in spec.example
    ]
    return spec.model_copy(update={"example": tuple(steps)})
