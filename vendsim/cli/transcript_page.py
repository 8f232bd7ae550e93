"""A day's steps, as `show` prints them: the words that led to each, and then its call and result."""

import json
import textwrap
from collections.abc import Iterable
from typing import TypeVar

from vendsim.analysis.transcript import PROGRAM, Part, failed_replies, in_order, messages_of, side_calls
from vendsim.cli.output import say
from vendsim.core.text import shorten
from vendsim.envs.vending import subagent
from vendsim.envs.vending.world.clock import time_of
from vendsim.store.selection import Selection

LONGEST_QUESTION = 2000
Item = TypeVar("Item")


def print_steps(operator: Selection, day: int, timed: bool = True, is_under_way: bool = False) -> None:
    """A day that `is_under_way` ends with whatever is stored of the step that was not completed."""
    transcript = _Transcript(operator, timed)
    for action in transcript.actions:
        if action["day"] == day:
            transcript.print_step(action["step"])
    last = len(transcript.actions) + 1
    if is_under_way and transcript.has_begun(last):
        say(f"Step {last} was not completed.")
        transcript.print_step(last)


class _Transcript:
    def __init__(self, operator: Selection, timed: bool) -> None:
        self.actions = operator.rows("actions", order="step")
        self._timed = timed
        messages = messages_of(operator)
        self._messages = {(message["thread"], message["position"]): message for message in messages}
        self._parts = _by_step((part.step, part) for part in in_order(self.actions, messages))
        self._failures = _by_step((row["step"], row["text"]) for row in failed_replies(operator))
        self._side_calls = _by_step((row["step"], row) for row in side_calls(operator))

    def has_begun(self, step: int) -> bool:
        return step in self._parts or step in self._failures or step in self._side_calls

    def print_step(self, step: int) -> None:
        for failure in self._failures.get(step, ()):
            say(f"! {failure}")
        for part in self._parts.get(step, ()):
            if part.kind in ("action", "return"):
                self._print_action(part)
            else:
                self._print_message(part)
        for call in self._side_calls.get(step, ()):
            question = shorten(call["question"], LONGEST_QUESTION)
            _print_words(f"Side call by {call['purpose']} to {call['model']}", question)
            _print_words(", ".join(filter(None, ["Its answer", call["ending"]])), call["answer"] or "(none)")
        say()

    def _print_action(self, part: Part) -> None:
        action = self.actions[part.step - 1]
        when = f", {time_of(action['minute'])}" if self._timed else ""
        who = " (sub-agent)" if part.thread == subagent.THREAD else ""
        rest = "returns" if part.kind == "return" else _as_written(action["arguments"])
        call = "no call" if action["tool"] is None else f"{action['tool']} {rest}"
        _print_call(f"Step {part.step}{when}{who}: {call}", action["result"])

    def _print_message(self, part: Part) -> None:
        speaker = "Sub-agent" if part.thread == subagent.THREAD else "Agent"
        message = self._messages[part.thread, part.position]
        match part.kind:
            case "told":
                _print_words("Program, to its model" if part.thread == PROGRAM else "To the agent", message["text"])
            case "instruction":
                _print_words("Agent, to its sub-agent", message["text"])
            case "reply":
                _print_words(f"{speaker}'s reasoning", message["reasoning"])
                _print_words(speaker, message["text"])
                for tool, arguments in message["calls"] if part.thread == PROGRAM else ():
                    say(f"Agent, to its program: {tool} {arguments}")
            case "not_run":
                tool, arguments = self._messages[part.thread, message["reply"]]["calls"][message["call"]]
                _print_call(f"{speaker}, in no step: {tool} {arguments}", message["text"])


def _by_step(items: Iterable[tuple[int, Item]]) -> dict[int, list[Item]]:
    steps: dict[int, list[Item]] = {}
    for step, item in items:
        steps.setdefault(step, []).append(item)
    return steps


def _as_written(stored: str) -> str:
    """Arguments that could not be read are stored as a string of what the model wrote."""
    if stored.startswith('"'):
        return str(json.loads(stored))
    return "" if stored == "{}" else stored


def _print_words(speaker: str, text: str) -> None:
    if text.strip():
        say(f"{speaker}:\n{textwrap.indent(text.strip(), '  | ', lambda _: True)}")


def _print_call(call: str, result: str) -> None:
    say(f"{call.rstrip()}\n{textwrap.indent(result, '    ')}")
