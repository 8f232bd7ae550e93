"""A model's first steps in the shop, unstored. Most faults show only on the second step, or after the first cut."""

from collections.abc import Iterator

from vendsim.agents.json_calls import calls_in
from vendsim.agents.notes import Notebook
from vendsim.agents.services import AgentServices
from vendsim.core.errors import InputError, Paused
from vendsim.core.model import REFUSALS, Message
from vendsim.core.records import CutRecord, ModelCallRecord, discard
from vendsim.core.text import shorten
from vendsim.envs.vending.agent import shop_agent
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.task import scenario_of
from vendsim.models.cache import CallCache
from vendsim.models.pool import ModelPool
from vendsim.models.retry import PATIENCE_UNTESTED
from vendsim.runner.episode import episode
from vendsim.runner.plan import RunPlan

MAX_BILLED_SHARE = 1.5
_FILLER = "This line only fills your window, to test the server. "


class CheckFailed(Exception):
    """What would go wrong in a run, and what to fix."""


class ModelCheck:
    def __init__(self, plan: RunPlan) -> None:
        self._rows: list[tuple[object, ...]] = []
        self._transport = plan.transport.model_copy(update={"patience": PATIENCE_UNTESTED})
        # No memories or probes: they can call other models, or run a user's code, and it is the model that is on trial.
        self._spec = plan.agents[0].spec.model_copy(update={"memory": (), "sandbox": None, "probe_every": 0})
        self._own_server = bool(self._transport.api_base) or str(self._spec.model).startswith(("ollama", "hosted_vllm"))
        self._models = ModelPool()
        self._model = self._models.model(CallCache(0, self._rows.append), self._spec, self._transport)
        env = VendingEnv(scenario_of(plan), plan.seed)
        env.transcribed.add(0)
        services = AgentServices(operator=0, model=self._model, notebook=Notebook(0, discard), record=self._rows.append)
        self._agent = shop_agent(self._spec, env, services)
        self._episode = episode(env, [self._agent])

    @property
    def calls(self) -> list[ModelCallRecord]:
        return [row for row in self._rows if isinstance(row, ModelCallRecord) and row.reply]

    def steps(self) -> Iterator[str]:
        """Says what worked, as it does, and raises `CheckFailed` at the first thing that does not."""
        try:
            yield f"First tool step: {self._step()}"
            yield f"Second tool step: {self._step()}"
            self._cut()
            yield f"Step after a cut: {self._step()}"
            if self._agent.conversation.window.measure.drops_reasoning:
                yield "The provider takes no earlier reasoning back, so it will be left out."
        except (Paused, InputError) as trouble:
            raise CheckFailed(str(trouble)) from None

    def _step(self) -> str:
        conversation = self._agent.conversation
        reply = None
        for _ in self._episode:
            reply = conversation.window.turns[-1].messages[0]
            if not conversation.pending:
                break
        if reply is None:
            raise CheckFailed("The run ended before the check did. Choose a longer scenario.")
        self._judge(reply)
        return f"called {shorten(', '.join(call.name for call in reply.calls), 100)}."

    def _judge(self, reply: Message) -> None:
        if reason := self._models.why_closed(self._spec, self._transport):
            raise CheckFailed(reason)
        if any(call.finish_reason == "length" for call in self.calls):
            raise CheckFailed("A reply was cut off at max_tokens. Raise that in the agent's params.")
        if any(call.finish_reason in REFUSALS for call in self.calls):
            raise CheckFailed("The provider refused or filtered a reply, which could pause runs in the night.")
        if (billed := self.calls[-1].prompt_tokens or 0) > MAX_BILLED_SHARE * self._spec.context_tokens:
            raise CheckFailed(f"The provider billed {billed:,} tokens for a prompt, which is far past the window.")
        if any(isinstance(row, CutRecord) and row.reason == "overflow" for row in self._rows):
            window = f"{self._spec.context_tokens:,} tokens"
            raise CheckFailed(
                f"The server cannot hold a window of {window}. Raise its context length, or lower --context."
            )
        if not reply.calls:
            raise CheckFailed(self._why_no_call(reply))

    def _why_no_call(self, reply: Message) -> str:
        said = f"It said {shorten(reply.text.strip(), 100)!r}." if reply.text.strip() else "Its reply was empty."
        if self._spec.tool_mode == "json":
            return f"The model wrote no call as JSON. {said} Try --agent small, which shows it how."
        written = f"{reply.text} {reply.opaque.get('reasoning_content', '')}"
        as_text = any(calls_in(written)) or "<tool_call>" in written or "<function" in written
        cause = "wrote its call as text" if as_text else "called no tool"
        parser = "vLLM: --enable-auto-tool-choice and --tool-call-parser; llama.cpp: --jinja"
        return (
            f"The model {cause}. {said} Turn on the server's tool parser ({parser}), or use --set agent.tool_mode=json."
        )

    def _cut(self) -> None:
        """A user's own server also gets a nearly full window, since its context length is a setting of theirs."""
        conversation = self._agent.conversation
        window = self._agent.conversation.window
        before = window.tokens
        window.drop_to(0, keep_turns=1)
        window.note_cut("full", {}, before, self._spec.context_tokens)
        if self._own_server:
            room = 0.9 * self._spec.context_tokens - (conversation.prompt().tokens or 0)
            for _ in range(2):  # No one message may fill it.
                lines = int(room / 2 / self._model.count_tokens(_FILLER.strip()))
                conversation.hear(f"{_FILLER * lines}Go on with the business.")
