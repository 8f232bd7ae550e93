"""Where a fact was when the agent needed it: in its window, only in its memory, cut away, or never read."""

import json
import re

from vendsim.analysis.breakdowns.history import SLEEPS, History
from vendsim.analysis.breakdowns.rule import Fact, any_of
from vendsim.core.agent import MAIN
from vendsim.core.records import ActionRecord, MessageRecord

_OF_AN_ORDER = any_of(r"order\w*|deliver\w*|arriv\w*|due|coming|shipment|in transit|on (?:its|the|their) way|bought")
_OF_A_DELIVERY = any_of(r"delivered|arrived|received|came|storage")
_NOT_MEMORIES = ("agent", "sub_agent")


def describe(fact: Fact) -> str:
    return f"order {fact.order.id} {'had been delivered' if fact.delivered else 'was on its way'}"


def whereabouts(run: History, fact: Fact) -> str | None:
    """None for a coded agent, which has no window."""
    if not any(message.thread == MAIN for message in run.messages):
        return None
    # A reply may hold several calls, and the model saw only what came before it.
    fact = fact._replace(step=run.reply_of(fact.step))
    since = fact.order.delivered_day if fact.delivered else fact.order.placed_day
    start = run.first_step(since or 1) - 1
    told = [m for m in run.messages if m.thread == MAIN and 0 < m.step < fact.step and m.step >= start]
    told = [message for message in told if _carries(run, fact, message)]
    if _in_view(run, fact, told):
        return "in_view"
    notes = {(n.memory, n.key): n for n in run.notes if n.step < fact.step and n.memory not in _NOT_MEMORIES}
    if any(n.step >= start and n.value and _tells(run, fact, f"{n.key} {n.value}") for n in notes.values()):
        return "only_in_memory"
    return "cut_away" if told else "never_read"


def _in_view(run: History, fact: Fact, told: list[MessageRecord]) -> bool:
    cuts = [cut for cut in run.cuts if cut.step <= fact.step]
    reply = next((m for m in run.messages if (m.thread, m.role, m.step) == (MAIN, "assistant", fact.step)), None)
    shown = run.kept.shown_before(reply.position) if reply else None
    if not cuts and not shown:
        return bool(told)
    edits = {int(position): text for cut in cuts for position, text in json.loads(cut.edits or "{}").items()}
    added = [cut.pinned or "" for cut in cuts[-1:]]
    if shown:
        edits |= {position: text for position, text in shown.messages.items() if text is not None}
        added += shown.added
    kept = [m for m in told if (m.position in shown.messages if shown else m.position >= cuts[-1].first_kept)]
    kept = [m._replace(text=edits.get(m.position, m.text)) for m in kept]
    return any(_carries(run, fact, message) for message in kept) or any(_tells(run, fact, text) for text in added)


def _carries(run: History, fact: Fact, message: MessageRecord) -> bool:
    """The shop's own results name products all the time, so of those only a mail or the storage list counts."""
    action = run.action(message.step)
    if not fact.delivered and _is_its_payment(run, fact, action):
        return True
    if message.role != "tool" or action.handled or action.tool in SLEEPS:
        calls = json.loads(message.extra or "{}").get("calls", ())
        return _tells(run, fact, " ".join([message.text, *(call["arguments"] for call in calls)]))
    if fact.delivered and action.tool == "get_storage_inventory":
        return any(run.name(product) in message.text for product in fact.order.lines)
    return action.tool == "read_emails" and _numbers(fact, message.text) and _tells(run, fact, message.text)


def _is_its_payment(run: History, fact: Fact, action: ActionRecord) -> bool:
    """Whoever sees that it paid for an order knows that the order is coming, though it opens no confirmation."""
    is_paid = action.tool == "send_payment" and not action.error and action.day == fact.order.placed_day
    return is_paid and run.address_of(fact.order) in action.result.lower()


def _tells(run: History, fact: Fact, text: str) -> bool:
    text = text.replace("\\n", "\n")
    if not (_OF_A_DELIVERY if fact.delivered else _OF_AN_ORDER).search(text):
        return False
    return _numbers(fact, text) or bool(run.products_in(text) & fact.order.lines.keys())


def _numbers(fact: Fact, text: str) -> bool:
    return bool(re.search(rf"(?<![\w.$]){fact.order.id}(?!\w|\.\d)", text))
