"""One try at an episode, by the same agent as in a benchmark, kept as the tokens that the model read and wrote."""

import random
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from typing import Protocol

from vendsim.agents.json_calls import write_call
from vendsim.agents.llm_agent import AgentServices
from vendsim.agents.notes import Notebook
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
from vendsim.store.training import Played
from vendsim.train.episodes import Episode, start

OUT_OF_TOKENS = "out_of_tokens"
Tokens = list[int]


class Script(Protocol):
    """How a model spells a conversation."""

    def opening(self, messages: list[Wire]) -> Tokens: ...

    def after(self, reply: Tokens, result: str) -> Tokens:
        """All that stands between this reply and the next."""

    def reply_of(self, text: str) -> Tokens: ...

    def text_of(self, tokens: Tokens) -> str: ...

    def count(self, text: str) -> int: ...


class _Sampled(NoModel):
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
    def __init__(self, episode: Episode, recipe: Recipe, script: Script) -> None:
        self._episode = episode
        self._recipe = recipe
        self._script = script
        self._model = _Sampled(script.count)
        self._spec = agent_for(recipe)
        services = AgentServices(0, self._model, Notebook(0, discard), discard)
        self._game = start(episode, recipe.most_actions, self._spec, services)
        self._steps = run_episode(self._game.env, [self._game.agent])
        self.tokens = script.opening(self._messages())
        self.prompt_length = len(self.tokens)
        self.own = [0] * len(self.tokens)
        """1 for each token that the model wrote. Only those are trained on."""
        self.ending: str | None = None

    def take(self, reply: Tokens) -> None:
        """The reply stays as it was sampled: tokenized again, its text might give other tokens."""
        self._add(reply, own=True)
        self._model.next = Reply(Message("assistant", self._script.text_of(reply)), Usage(completion=len(reply)))
        if not self.ending:
            self._act()
        while not self.ending and self._game.agent.conversation.pending:
            self._act()
        if not self.ending:
            self._add(self._script.after(reply, self._messages()[-1]["content"]), own=False)

    def follow_teacher(self, dice: random.Random) -> None:
        teacher = self._game.teacher(dice)
        while not self.ending:
            action = teacher.act(self._game.env.observe())
            self.take(self._script.reply_of(write_call(str(action.tool), action.arguments)))
            teacher.observe(self._game.env.observe())

    def played(self) -> Played:
        actions = self._game.env.observe().step
        turns = "\n\n".join(f"[{message['role']}]\n{message['content']}" for message in self._messages()[1:])
        return Played(self._episode.id, self._game.reward(), str(self.ending), actions, sum(self.own), clean(turns))

    def _act(self) -> None:
        observation = next(self._steps)[0]
        if observation.outcome:
            self.ending = observation.outcome.reason
        elif observation.step >= self._recipe.most_actions:
            self.ending = OUT_OF_STEPS

    def _messages(self) -> list[Wire]:
        return list(request_for(self._game.agent.conversation.prompt(), self._spec)["messages"])

    def _add(self, tokens: Tokens, own: bool) -> None:
        if len(tokens) > (room := self._recipe.episode_tokens - len(self.tokens)):
            # A reply that ran over is still trained on, as far as it fits. Half a result would teach nothing.
            tokens = tokens[: max(room, 1) if own else 0]
            self.ending = OUT_OF_TOKENS
        self.tokens += tokens
        self.own += [int(own)] * len(tokens)


def play(rollouts: Sequence[Rollout], sample: Callable[[list[Tokens]], list[Tokens]]) -> list[Played]:
    """In rounds: one reply for each that is still going, and then their tool calls side by side."""
    with ThreadPoolExecutor(cpu_count()) as threads:
        while going := [rollout for rollout in rollouts if not rollout.ending]:
            list(threads.map(Rollout.take, going, sample([rollout.tokens for rollout in going])))
        return list(threads.map(Rollout.played, rollouts))
