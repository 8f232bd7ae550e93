"""Asking the model what it knows, in a side conversation that its agent never remembers."""

import json
from collections.abc import Sequence
from dataclasses import replace

from vendsim.agent import json_calls
from vendsim.agent.conversation import Conversation
from vendsim.agent.llm_agent import Harness
from vendsim.agent.memory.base import Context
from vendsim.agent.memory.combined import Memories
from vendsim.agent.spec import AgentSpec
from vendsim.agent.window import Moment
from vendsim.core.agent import Observation, Result
from vendsim.core.arguments import parse_arguments
from vendsim.core.errors import ToolError
from vendsim.core.model import ContextOverflow, Message, StaleReasoning, ToolCall
from vendsim.core.records import ProbeRecord
from vendsim.core.settings import fingerprint
from vendsim.core.text import clean, shorten
from vendsim.env.shop import Shop
from vendsim.experiment.planning.seats import memories_of
from vendsim.experiment.playing.probe_scores import QUESTION, answers_in, as_fact, score, truth_of

MOST_LOOKS_AT_NOTES = 3
LONGEST_RESULT = 8000
NOT_NOW = "Not run: answer the question first."


class Prober:
    def __init__(self, spec: AgentSpec, conversation: Conversation, harness: Harness, shop: Shop) -> None:
        self._spec, self._conversation, self._harness, self._shop = spec, conversation, harness, shop

    def observe(self, observation: Observation) -> None:
        """On the morning of every Nth day, once the agent has its report."""
        if observation.report and self._spec.probe_every and observation.day % self._spec.probe_every == 0:
            self._probe(Moment(self._harness.operator, observation.step, observation.day))

    def _probe(self, now: Moment) -> None:
        try:
            answers = answers_in(self._ask(self._copy_of_memories(now)))
        except (ContextOverflow, StaleReasoning):  # The agent mends these by a cut, which a probe may not make.
            answers = None
        for question, truth in truth_of(self._shop.business).items():
            answer = as_fact(question, (answers or {}).get(question), self._shop.reference.products.find)
            facts = json.dumps(truth), None if answer is None else json.dumps(answer)
            marks = None if answers is None else score(question, answer, truth)
            self._harness.record(ProbeRecord(now.operator, now.step, question, now.day, *facts, marks))

    def _ask(self, memories: Memories) -> str:
        """The model may read its notes first, or a memory that must be read would score as none at all."""
        question = QUESTION.format(notes=" You may read your own notes first." if memories.tools else "")
        waiting = self._conversation.window.unanswered()
        aside = [*(Message("tool", NOT_NOW, answers=call.id) for call in waiting), Message("user", question)]
        for _ in range(MOST_LOOKS_AT_NOTES if memories.tools else 0):
            reply = self._reply(aside, may_call=True)
            if answers_in(reply.text) or not reply.calls:
                return reply.text
            aside += [reply, *(Message("tool", _result(memories, call), answers=call.id) for call in reply.calls)]
            if not any(call.name in memories.tools for call in reply.calls):
                break
        return self._reply(aside, may_call=False).text

    def _reply(self, aside: Sequence[Message], may_call: bool) -> Message:
        prompt = self._conversation.prompt(may_call)
        reply = self._harness.model.reply(replace(prompt, messages=[*prompt.messages, *aside]), "probe").message
        made = json_calls.calls_in(reply.text) if prompt.json_calls else reply.calls
        # Servers repeat ids, and these must differ from the window's and from each other.
        calls = [replace(call, id=f"p{fingerprint([len(aside), index])[:8]}") for index, call in enumerate(made)]
        return replace(reply, text=clean(reply.text), calls=tuple(calls))

    def _copy_of_memories(self, now: Moment) -> Memories:
        notebook, window, model = self._harness.notebook.copy(), self._conversation.window, self._harness.model
        members = memories_of(self._spec, notebook.section).items()
        return Memories(
            [(memory, Context(name, notebook.section(name), now, window, model)) for name, memory in members]
        )


def _result(memories: Memories, call: ToolCall) -> str:
    try:
        text = memories.call(call.name, parse_arguments(call.arguments)) if call.name in memories.tools else NOT_NOW
    except ToolError as error:
        text = Result.of(error).text
    return clean(shorten(text, LONGEST_RESULT)).strip() or "(no result)"
