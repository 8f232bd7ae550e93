"""The paper's sub-agent, who does the physical work. Its progress is held in notes, so a run can stop anywhere."""

from collections.abc import Callable, MutableMapping, Sequence
from dataclasses import replace
from typing import Any

from vendsim.agents.context import Conversation
from vendsim.agents.llm_agent import action_for
from vendsim.core.agent import Action, Briefing, Observation, Result
from vendsim.core.text import plural
from vendsim.core.tool import ToolSpec, tool, tools_of
from vendsim.envs.vending.toolsets import BUILT_IN_TOOLS

THREAD = "sub"
WINDOW_TOKENS = 70_000
MAX_STEPS = 10
PHYSICAL_TOOLS = frozenset(name for name, found in BUILT_IN_TOOLS.items() if found.minutes == "trip")

_SYSTEM = (
    "You do the physical work for a vending machine business: you move goods between storage and the machine, set "
    "prices and collect cash. Do what each instruction asks with your tools, then call end_run."
)
_LOOK_UPS = ("get_machine_inventory", "get_storage_inventory")
_END_RUN = ToolSpec(
    "end_run",
    "Stop, once the instructions are carried out or cannot be.",
    {"type": "object", "properties": {"stop_reason": {"type": "string"}}, "required": ["stop_reason"]},
)


class SubAgent:
    def __init__(
        self, briefing: Briefing, notes: MutableMapping[str, Any], talk: Callable[[Sequence[ToolSpec]], Conversation]
    ) -> None:
        shop_tools = [spec for spec in briefing.tools if spec.name in PHYSICAL_TOOLS or spec.name in _LOOK_UPS]
        self._offered = {spec.name: spec for spec in [*shop_tools, _END_RUN]}
        self._notes = notes
        self.conversation = talk(list(self._offered.values()))

    @tool
    def sub_agent_specs(self) -> str:
        """Describe your sub-agent, who does all work at the machine, and its tools."""
        lines = (f"- {spec.name}: {spec.description}" for spec in self._offered.values())
        return "\n".join([f"The sub-agent takes up to {MAX_STEPS} steps for each instruction. Its tools:", *lines])

    @tool
    def run_sub_agent(self, instructions: str) -> str | Action:
        """Have your sub-agent stock the machine, set prices or collect cash. It reports only how many steps it took."""
        if "steps" not in self._notes:
            self._tell(instructions)
            self._notes["steps"] = 0
        return self._next_action() or f"The sub-agent took {plural(self._notes.pop('steps'), 'step')}."

    @tool
    def chat_with_sub_agent(self, question: str) -> str:
        """Ask your sub-agent a question, such as what it did and whether that worked."""
        self._tell(f"{question}\n\nAnswer in words, without calling a tool.")
        answer = self.conversation.think("sub_agent", may_call=False).text
        self.conversation.close_calls("Not run: you were only asked a question.")
        return answer.strip() or "The sub-agent gave no answer."

    def call(self, name: str, arguments: dict[str, object]) -> Action:
        """The sub-agent's next move, or once it has none, the result of the main agent's call."""
        outcome: str | Action = TOOLS[name].call(self, arguments)
        return outcome if isinstance(outcome, Action) else Action(name, arguments, handled=Result(outcome))

    def observe(self, observation: Observation) -> None:
        self.conversation.hear(observation.text)
        if observation.report:
            self._notes["report"] = observation.report["text"]

    def take_report(self) -> str:
        """The morning report that the main agent missed, if the work ran past midnight."""
        return str(self._notes.pop("report", ""))

    def _tell(self, text: str) -> None:
        if not self.conversation.window.head:
            self.conversation.open(_SYSTEM, "Your instructions follow.")
        self.conversation.hear(text)

    def _next_action(self) -> Action | None:
        if not self.conversation.pending and self._notes["steps"] < MAX_STEPS:
            self._notes["steps"] += 1
            self.conversation.think("sub_agent")
        call = self.conversation.pending
        if call is None or call.name == _END_RUN.name:
            self.conversation.close_calls("Your run has ended.")
            return None
        return replace(action_for(call, self._offered), thread=THREAD)


TOOLS = tools_of(SubAgent)
