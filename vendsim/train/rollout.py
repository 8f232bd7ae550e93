"""One attempt at an episode, by the same agent as in a benchmark, kept as the tokens that the model read and wrote."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from typing import Protocol

from vendsim.agents.json_calls import write_call
from vendsim.agents.notes import Notebook
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import NO_WINDOW, AgentSpec
from vendsim.config.recipe import Recipe
from vendsim.core.env import OUT_OF_STEPS
from vendsim.core.model import Message, Prompt, Reply, Usage
from vendsim.core.records import discard
from vendsim.core.text import clean
from vendsim.models.dialects import Wire
from vendsim.models.history import request_for
from vendsim.runner.checks import NoModel
from vendsim.runner.episode import episode as run_episode
from vendsim.store.training import EpisodeResult
from vendsim.train.episodes import EpisodeSpec, start_episode

OUT_OF_TOKENS = "out_of_tokens"
Tokens = list[int]


class ChatTemplate(Protocol):
    """Turns a conversation into a model's tokens, and its tokens into text."""

    def encode_prompt(self, messages: list[Wire]) -> Tokens: ...

    def encode_result(self, reply: Tokens, result: str) -> Tokens:
        """All that stands between this reply and the next."""

    def encode_reply(self, text: str) -> Tokens: ...

    def decode(self, tokens: Tokens) -> str: ...

    def count_tokens(self, text: str) -> int: ...


class _SampledModel(NoModel):
    """Hands the agent a reply that was sampled along with those of other rollouts."""

    next: Reply

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        return self.next


def agent_for(recipe: Recipe) -> AgentSpec:
    """Its window is never cut, so an episode is one sequence of tokens."""
    return AgentSpec(
        tool_mode="json", context_tokens=NO_WINDOW, instructions=recipe.instructions, sandbox=recipe.sandbox
    )


class Rollout:
    def __init__(self, episode: EpisodeSpec, recipe: Recipe, template: ChatTemplate) -> None:
        self._id = episode.id
        self._recipe = recipe
        self._template = template
        self._model = _SampledModel(template.count_tokens)
        self._spec = agent_for(recipe)
        services = AgentServices(operator=0, model=self._model, notebook=Notebook(0, discard), record=discard)
        self._episode = start_episode(episode, recipe.most_actions, self._spec, services)
        self._steps = run_episode(self._episode.env, [self._episode.agent])
        self.tokens = template.encode_prompt(self._messages())
        self.prompt_length = len(self.tokens)
        self.loss_mask = [0] * len(self.tokens)
        """1 for each token that the model wrote. Only those are trained on."""
        self.ending: str | None = None

    def add_reply(self, reply: Tokens) -> None:
        """The reply stays as it was sampled: tokenized again, its text might give other tokens."""
        self._add(reply, trained=True)
        message = Message("assistant", self._template.decode(reply))
        self._model.next = Reply(message=message, usage=Usage(completion=len(reply)))
        if not self.ending:
            self._act()
        while not self.ending and self._episode.agent.conversation.pending:
            self._act()
        if not self.ending:
            self._add(self._template.encode_result(reply, self._messages()[-1]["content"]), trained=False)

    def follow_teacher(self, rng: random.Random) -> None:
        teacher = self._episode.teacher(rng)
        while not self.ending:
            action = teacher.act(self._episode.env.observe())
            self.add_reply(self._template.encode_reply(write_call(str(action.tool), action.arguments)))
            teacher.observe(self._episode.env.observe())

    def result(self) -> EpisodeResult:
        actions = self._episode.env.observe().step
        turns = "\n\n".join(f"[{message['role']}]\n{message['content']}" for message in self._messages()[1:])
        return EpisodeResult(
            episode=self._id,
            reward=self._episode.reward(),
            ending=str(self.ending),
            actions=actions,
            own_tokens=sum(self.loss_mask),
            transcript=clean(turns),
        )

    def _act(self) -> None:
        observation = next(self._steps)[0]
        if observation.outcome:
            self.ending = observation.outcome.reason
        elif observation.step >= self._recipe.most_actions:
            self.ending = OUT_OF_STEPS

    def _messages(self) -> list[Wire]:
        return list(request_for(self._episode.agent.conversation.prompt(), self._spec)["messages"])

    def _add(self, tokens: Tokens, trained: bool) -> None:
        room = self._recipe.episode_tokens - len(self.tokens)
        if len(tokens) > room:
            # A reply that ran over is still trained on, as far as it fits. Half a result would teach nothing.
            tokens = tokens[: max(room, 1)] if trained else []
            self.ending = OUT_OF_TOKENS
        self.tokens += tokens
        self.loss_mask += [int(trained)] * len(tokens)


def run_rollouts(rollouts: Sequence[Rollout], sample: Callable[[list[Tokens]], list[Tokens]]) -> list[EpisodeResult]:
    """In rounds: one reply for each unfinished rollout, and then their tool calls in parallel."""
    with ThreadPoolExecutor(cpu_count()) as threads:
        while unfinished := [rollout for rollout in rollouts if not rollout.ending]:
            replies = sample([rollout.tokens for rollout in unfinished])
            list(threads.map(Rollout.add_reply, unfinished, replies))
        return list(threads.map(Rollout.result, rollouts))
