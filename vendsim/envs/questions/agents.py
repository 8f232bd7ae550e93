"""The model agents that answer a question."""

from vendsim.agents.llm_agent import LlmAgent
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import AgentSpec
from vendsim.core.agent import Action, Agent, Observation, Result
from vendsim.core.model import REFUSALS, ContextOverflow, Message, Model, Prompt, Withheld
from vendsim.core.text import after_thinking, clean

REPLIED = "replied"
TOO_LONG = "too_long"
CUT_OFF = "cut_off"
REFUSED = "refused"
"""By the provider. It says nothing of the model, so the question has no score."""


class SandboxAgent(LlmAgent):
    computer = None  # The environment has the sandbox.
    rules = ()

    def __init__(self, spec: AgentSpec, question: Observation, services: AgentServices) -> None:
        super().__init__(spec, question.briefing, services)
        self._question = question.text

    def open(self) -> None:
        """The question goes in the part of the prompt that no cut drops."""
        self.conversation.open(self.system_prompt(), self._question)

    def begin(self, first: Observation) -> None:
        self.open()

    def act(self, observation: Observation) -> Action:
        try:
            return super().act(observation)
        except Withheld as withheld:
            return _ending_for(withheld)


class PlainAgent(Agent):
    """One call. A prompt that does not fit is never sent, and scores 0: that is part of what is measured."""

    def __init__(self, spec: AgentSpec, model: Model) -> None:
        self._spec = spec
        self._model = model
        self.prompt_tokens = 0

    def act(self, observation: Observation) -> Action:
        self.prompt_tokens = self._model.count_tokens(observation.text)
        try:
            if self.prompt_tokens > self._spec.context_tokens:
                raise ContextOverflow
            reply = self._model.reply(Prompt([Message("user", observation.text)], tokens=self.prompt_tokens), "agent")
        except ContextOverflow:
            return Action(handled=Result(""), ends_run=TOO_LONG)
        except Withheld as withheld:
            return _ending_for(withheld)
        answer = clean(after_thinking(reply.message.text, drop_unfinished=True).strip())
        written = reply.usage.completion or self._model.count_tokens(reply.message.text)
        ending = CUT_OFF if reply.finish_reason == "length" else REPLIED
        return Action(handled=Result(answer), output_tokens=written, ends_run=ending)


def _ending_for(withheld: Withheld) -> Action:
    if withheld.finish_reason == "no_reply":  # An outage, which may pass.
        raise withheld
    return Action(handled=Result(""), ends_run=REFUSED if withheld.finish_reason in REFUSALS else CUT_OFF)
