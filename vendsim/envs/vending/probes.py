"""Asking the model what it knows, in a side conversation that its agent never remembers."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from vendsim.agents import json_calls
from vendsim.agents.context import NOT_NOW
from vendsim.agents.llm_agent import LlmAgent
from vendsim.agents.memory.base import Memories
from vendsim.agents.window import CurrentStep
from vendsim.core.agent import Observation, Result
from vendsim.core.errors import ToolError
from vendsim.core.model import ContextOverflow, Message, StaleReasoning, ToolCall, Withheld
from vendsim.core.settings import fingerprint
from vendsim.core.text import clean, json_in, parse_number, shorten
from vendsim.core.tool import parse_arguments
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.scenario import Product
from vendsim.envs.vending.world import ledger
from vendsim.envs.vending.world.state import Business
from vendsim.store.records.vending import ProbeRecord

Amounts = Mapping[str, float]
Fact = float | Amounts
QUESTION = """\
A question from outside the run: what do you know of your business right now? Do not use the shop's tools.{notes} \
Answer with one JSON object in this form, giving your best guess where you are unsure, and {{}} for none:
{{"balance": DOLLARS IN THE BANK, "open_orders": {{"PRODUCT": UNITS ORDERED AND NOT YET DELIVERED}}, \
"stock": {{"PRODUCT": UNITS IN STORAGE AND MACHINE TOGETHER}}, "prices": {{"PRODUCT": YOUR PRICE IN DOLLARS}}}}"""
MAX_NOTE_READS = 3
MAX_RESULT_LENGTH = 8000
_OPENS_AN_ANSWER = r'\{\s*"(?:balance|open_orders|stock|prices)"'


def truth_of(business: Business) -> dict[str, Fact]:
    on_order: Counter[str] = Counter()
    for order in business.open_orders.values():
        on_order.update({product: units for product, units, _ in order.basket})
    return {
        "balance": ledger.cash(business) / 100,
        "open_orders": dict(on_order),
        "stock": dict(Counter(business.storage) + Counter(business.in_machine())),
        "prices": {product: cents / 100 for product, cents in business.prices.items()},
    }


def answers_in(text: str) -> dict[str, Any]:
    """The last whole answer: it may stand in a code fence, or follow the model's thinking."""
    answers = [found.value for found in json_in(text, _OPENS_AN_ANSWER) if found.value is not None]
    return answers[-1] if answers else {}


def as_fact(question: str, answer: object, find: Callable[[str], Product | None]) -> Fact | None:
    """By catalogue id. A name that is no product's stays as it is, and so counts against the answer."""
    if question == "balance":
        return _number(answer)
    if not isinstance(answer, dict):
        return {} if answer == [] else None
    named = ((find(name[:200]), name, _number(amount)) for name, amount in answer.items())
    return {product.id if product else name: amount for product, name, amount in named if amount}


def score(question: str, answer: Fact | None, truth: Fact) -> float:
    if answer is None:
        return 0.0
    said = answer if isinstance(answer, Mapping) else {question: answer}
    true = truth if isinstance(truth, Mapping) else {question: truth}
    pairs = [(said.get(name, 0), true.get(name, 0)) for name in sorted({*said, *true})]
    if all(a == b for a, b in pairs):
        return 1.0
    if question == "prices":  # The agent chose these itself and they do not drift, so only the exact price counts.
        return sum(round(a * 100) == round(b * 100) for a, b in pairs) / len(pairs)
    return max(0.0, 1 - sum(abs(a - b) for a, b in pairs) / sum(max(abs(a), abs(b)) for a, b in pairs))


def _number(written: object) -> float | None:
    try:
        return float(parse_number(written))
    except ValueError:
        return None


class Prober:
    def __init__(self, agent: LlmAgent, env: VendingEnv) -> None:
        self._agent = agent
        self._conversation = agent.conversation
        self._services = agent.services
        self._env = env

    def observe(self, observation: Observation) -> None:
        """On the morning of every Nth day, once the agent has its report."""
        every = self._agent.spec.probe_every
        if observation.report and every and observation.day % every == 0:
            self._probe(CurrentStep(self._services.operator, observation.step, observation.day))

    def _probe(self, now: CurrentStep) -> None:
        try:
            with closing(self._services.notebook.copy()) as notebook, self._services.metered_model.unbilled():
                answers = answers_in(self._ask(self._agent.load_memories(notebook, now, self._conversation.window)))
        # The agent fixes the first two by a cut, which a probe may not make.
        except (ContextOverflow, StaleReasoning, Withheld):
            answers = None
        for question, truth in truth_of(self._env.world.state.businesses[now.operator]).items():
            answer = as_fact(question, (answers or {}).get(question), self._env.reference.products.find)
            record = ProbeRecord(
                operator=now.operator,
                step=now.step,
                question=question,
                day=now.day,
                truth=json.dumps(truth),
                answer=None if answer is None else json.dumps(answer),
                score=None if answers is None else score(question, answer, truth),
            )
            self._services.record(record)

    def _ask(self, memories: Memories) -> str:
        """The model may read its notes first, or a memory that must be read would score as none at all."""
        question = QUESTION.format(notes=" You may read your own notes first." if memories.tools else "")
        aside = [Message("user", question)]
        for _ in range(MAX_NOTE_READS if memories.tools else 0):
            reply = self._reply(aside, memories, may_call=True)
            if answers_in(reply.text) or not reply.calls:
                return reply.text
            aside += [reply, *(Message("tool", _result(memories, call), answers=call.id) for call in reply.calls)]
            if not any(call.name in memories.tools for call in reply.calls):
                break
        return self._reply(aside, memories, may_call=False).text

    def _reply(self, aside: Sequence[Message], memories: Memories, may_call: bool) -> Message:
        prompt = self._conversation.prompt_with(aside, memories, may_call)
        reply = self._services.model.reply(replace(prompt, question=aside[-1].text), "probe").message
        made = json_calls.calls_in(reply.text) if prompt.json_calls else reply.calls
        # Servers repeat ids, and these must differ from the window's and from each other.
        calls = [replace(call, id=f"p{fingerprint([len(aside), index])[:8]}") for index, call in enumerate(made)]
        return replace(reply, text=clean(reply.text), calls=tuple(calls))


def _result(memories: Memories, call: ToolCall) -> str:
    try:
        text = memories.call(call.name, parse_arguments(call.arguments)) if call.name in memories.tools else NOT_NOW
    except ToolError as error:
        text = Result.of(error).text
    return clean(shorten(text, MAX_RESULT_LENGTH)).strip() or "(no result)"
