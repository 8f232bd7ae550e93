"""A day's steps, as `show` prints them."""

import json
import textwrap
from collections.abc import Mapping
from itertools import groupby

from vendsim.analysis.transcript import Part, in_order, messages_of
from vendsim.cli.output import say
from vendsim.envs.vending import subagent
from vendsim.envs.vending.world.clock import time_of
from vendsim.store.database import Row
from vendsim.store.selection import Selection

Messages = Mapping[tuple[str, int | None], Row]
"""By thread and position."""


def print_steps(operator: Selection, day: int, timed: bool = True) -> None:
    actions = {action["step"]: action for action in operator.rows("actions", order="step") if action["day"] == day}
    stored = messages_of(operator)
    messages = {(message["thread"], message["position"]): message for message in stored}
    for step, parts in groupby(in_order(list(actions.values()), stored), key=lambda part: part.step):
        action = actions[step]
        say(f"Step {step}, {time_of(action['minute'])}" if timed else f"Step {step}")
        for part in parts:
            _print_part(part, action, messages)
        say()


def _print_part(part: Part, action: Row, messages: Messages) -> None:
    speaker = "Sub-agent" if part.thread == subagent.THREAD else "Agent"
    message = messages.get((part.thread, part.position), {})
    match part.kind:
        case "told":
            _print_words("To the agent", message["text"])
        case "instruction":
            _print_words("Agent, to its sub-agent", message["text"])
        case "reply":
            _print_words(f"{speaker}'s reasoning", message["reasoning"])
            _print_words(speaker, message["text"])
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
