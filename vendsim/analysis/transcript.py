"""A run's messages and actions in the order in which they happened. The viewer and `show` both follow it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from vendsim.core.agent import MAIN
from vendsim.envs.vending import subagent
from vendsim.store.database import Row
from vendsim.store.selection import Selection

Kind = Literal["told", "instruction", "reply", "action", "return", "not_run"]
"""`told` is a message to the agent, and `instruction` one to its sub-agent. `return` is the action that ends the
sub-agent's work. `not_run` answers a call that never became a step."""
PROGRAM = "program"
"""The thread of an outside program's requests to its model. Those that only pass on a result are left out."""
ENDINGS = {
    "refusal": "refused by the provider",
    "content_filter": "blocked by the provider's content filter",
    "length": "cut off at the limit on length",
    "no_reply": "missing from the provider's answer",
    "error": "broken off by an error at the provider",
}
_DELEGATIONS = ("run_sub_agent", "chat_with_sub_agent")


class Part(NamedTuple):
    step: int
    kind: Kind
    thread: str
    position: int | None
    """Of its message. For an action that is the result as the model heard it, and None if there is none."""


def messages_of(operator: Selection) -> list[Row]:
    """Each with its `calls` and `reasoning`. A result has the position of its `reply`, and the index of its `call`."""
    messages = operator.rows("messages", "thread, position, step, day, role, text, extra", "thread, position")
    made: dict[tuple[str, str | None], Row] = {}
    for message in messages:
        extra = json.loads(message.pop("extra") or "{}")
        calls = extra.get("calls", ())
        for index, call in enumerate(calls):
            made[message["thread"], call["id"]] = {"reply": message["position"], "call": index}
        message["calls"] = [[call["name"], call["arguments"]] for call in calls]
        message["reasoning"] = str(extra.get("opaque", {}).get("reasoning_content") or "")
        message |= made.get((message["thread"], extra.get("answers")), {"reply": None, "call": None})
    return messages


def in_order(actions: Sequence[Row], messages: Sequence[Row]) -> Iterator[Part]:
    """The last parts may be of a step that was never completed, and so has no action."""
    results = {action["result"] for action in actions}
    own = defaultdict(list)
    of_a_program = defaultdict(list)
    for message in messages:
        if message["thread"] != PROGRAM:
            own[message["step"]].append(message)
        elif message["role"] == "assistant" or message["text"] not in results:
            kind: Kind = "reply" if message["role"] == "assistant" else "told"
            part = Part(step=message["step"], kind=kind, thread=PROGRAM, position=message["position"])
            of_a_program[message["step"]].append(part)
    for action in actions:
        yield from of_a_program[action["step"]]
        yield from _parts_of(action, own[action["step"]])
    yield from of_a_program[len(actions) + 1]


def failed_replies(operator: Selection) -> list[Row]:
    """By step, in words: the requests of the agent and its sub-agent that were refused, cut off or lost."""
    calls = operator.rows("model_calls", "step, purpose, finish_reason, question IS NULL AS is_own", "step")
    failed = [call for call in calls if call["is_own"] and call["finish_reason"] in ENDINGS]
    counts = Counter((call["step"], call["purpose"], call["finish_reason"]) for call in failed)
    rows = []
    for (step, purpose, reason), count in counts.items():
        replies = "A reply" if count == 1 else f"{count} replies"
        whose = " of the sub-agent" if purpose == "sub_agent" else ""
        rows.append({"step": step, "text": f"{replies}{whose} {'was' if count == 1 else 'were'} {ENDINGS[reason]}."})
    return rows


def side_calls(operator: Selection) -> list[Row]:
    """The agent's, not those of a model that plays the suppliers. One that failed has its `ending` in words."""
    columns = "step, purpose, model, question, answer, finish_reason"
    calls = operator.rows("v_side_calls", columns, "step, purpose, position")
    own = (call for call in calls if not call["purpose"].startswith("supplier_"))
    return [call | {"ending": ENDINGS.get(call["finish_reason"])} for call in own]


def _parts_of(action: Row, messages: Sequence[Row]) -> list[Part]:
    """The agent speaks first, then its sub-agent, and then comes the action with whatever follows its result."""
    step = action["step"]
    result = _result_among(messages, action)
    before = []
    after = []
    for message in sorted(messages, key=lambda message: message["thread"] == subagent.THREAD):
        if message is result:
            continue
        part = Part(step=step, kind=_kind_of(message), thread=message["thread"], position=message["position"])
        if _comes_before(message, action, messages):
            before.append(part)
        else:
            after.append(part)
    is_return = action["thread"] == MAIN and action["tool"] in _DELEGATIONS and not action["error"]
    kind: Kind = "return" if is_return else "action"
    own = Part(step=step, kind=kind, thread=action["thread"], position=result["position"] if result else None)
    return [*before, own, *after]


def _result_among(messages: Sequence[Row], action: Row) -> Row | None:
    """A reply with no call is answered by a user's message."""
    own = [message for message in messages if message["thread"] == action["thread"]]
    role = "user" if action["tool"] is None else "tool"
    return next((message for message in own if message["role"] == role and not _precedes_a_reply(message, own)), None)


def _comes_before(message: Row, action: Row, messages: Sequence[Row]) -> bool:
    is_delegated_work = message["thread"] == subagent.THREAD and action["thread"] == MAIN
    return is_delegated_work or message["role"] == "assistant" or _precedes_a_reply(message, messages)


def _precedes_a_reply(message: Row, messages: Sequence[Row]) -> bool:
    replies = (other for other in messages if other["role"] == "assistant" and other["thread"] == message["thread"])
    return any(reply["position"] > message["position"] for reply in replies)


def _kind_of(message: Row) -> Kind:
    if message["role"] == "assistant":
        return "reply"
    if message["role"] == "tool":
        return "not_run"
    return "instruction" if message["thread"] == subagent.THREAD else "told"
