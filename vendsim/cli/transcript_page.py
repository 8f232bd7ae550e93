"""A day's steps, as `show` prints them."""

import json
import textwrap
from collections.abc import Iterable, Mapping
from typing import TypeVar

from vendsim.analysis.transcript import PROGRAM, Part, failed_replies, in_order, messages_of, side_calls
from vendsim.cli.output import say
from vendsim.core.text import shorten
from vendsim.envs.vending import subagent
from vendsim.envs.vending.world.clock import time_of
from vendsim.store.database import Row
from vendsim.store.selection import Selection

LONGEST_QUESTION = 2000
Item = TypeVar("Item")
Messages = Mapping[tuple[str, int | None], Row]
"""By thread and position."""


def print_steps(operator: Selection, day: int, timed: bool = True, is_under_way: bool = False) -> None:
    """A day that `is_under_way` ends with whatever is stored of the step that was not completed."""
    transcript = _Transcript(operator)
    for action in transcript.actions:
        if action["day"] == day:
            say(f"Step {action['step']}, {time_of(action['minute'])}" if timed else f"Step {action['step']}")
            transcript.print_step(action["step"], action)
    last = len(transcript.actions) + 1
    if is_under_way and transcript.has_begun(last):
        say(f"Step {last}, not completed")
        transcript.print_step(last, {})


class _Transcript:
    def __init__(self, operator: Selection) -> None:
        self.actions = operator.rows("actions", order="step")
        messages = messages_of(operator)
        self._messages = {(message["thread"], message["position"]): message for message in messages}
        self._parts = _by_step((part.step, part) for part in in_order(self.actions, messages))
        self._failures = _by_step((row["step"], row["text"]) for row in failed_replies(operator))
        self._side_calls = _by_step((row["step"], row) for row in side_calls(operator))

    def has_begun(self, step: int) -> bool:
        return step in self._parts or step in self._failures or step in self._side_calls

    def print_step(self, step: int, action: Row) -> None:
        for failure in self._failures.get(step, ()):
            say(f"  ! {failure}")
        for part in self._parts.get(step, ()):
            _print_part(part, action, self._messages)
        for call in self._side_calls.get(step, ()):
            _print_words(
                f"Side call by {call['purpose']} to {call['model']}", shorten(call["question"], LONGEST_QUESTION)
            )
            _print_words(
                f"Its answer, {call['ending']}" if call["ending"] else "Its answer", call["answer"] or "(none)"
            )
        say()


def _by_step(items: Iterable[tuple[int, Item]]) -> dict[int, list[Item]]:
    steps: dict[int, list[Item]] = {}
    for step, item in items:
        steps.setdefault(step, []).append(item)
    return steps


def _print_part(part: Part, action: Row, messages: Messages) -> None:
    speaker = "Sub-agent" if part.thread == subagent.THREAD else "Agent"
    message = messages.get((part.thread, part.position), {})
    match part.kind:
        case "told":
            _print_words("Program, to its model" if part.thread == PROGRAM else "To the agent", message["text"])
        case "instruction":
            _print_words("Agent, to its sub-agent", message["text"])
        case "reply":
            _print_words(f"{speaker}'s reasoning", message["reasoning"])
            _print_words(speaker, message["text"])
            for tool, arguments in message["calls"] if part.thread == PROGRAM else ():
                say(f"  Agent asks its program for {tool} {arguments}")
        case "action" if action["tool"] is None:
            _print_call(f"{speaker} makes no call", action["result"])
        case "action":
            _print_call(f"{speaker} calls {action['tool']} {_as_written(action['arguments'])}", action["result"])
        case "return":
            _print_call(f"{action['tool']} returns", action["result"])
        case "not_run":
            tool, arguments = messages[part.thread, message["reply"]]["calls"][message["call"]]
            _print_call(f"{speaker} calls {tool} {arguments} (no step)", message["text"])


def _as_written(stored: str) -> str:
    """Arguments that could not be read are stored as a string of what the model wrote."""
    return json.loads(stored) if stored.startswith('"') else "" if stored == "{}" else stored


def _print_words(speaker: str, text: str) -> None:
    if text.strip():
        say(f"  {speaker}:\n{textwrap.indent(text.strip(), '  | ', lambda _: True)}")


def _print_call(call: str, result: str) -> None:
    say(f"  {call.rstrip()}\n{textwrap.indent(result, '    ')}")
