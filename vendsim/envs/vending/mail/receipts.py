"""What the sender is told at once about an email or an order form, and the text of a form."""

from collections.abc import Iterator, Sequence

from vendsim.core.agent import Result
from vendsim.core.text import dollars, shorten
from vendsim.envs.vending.mail.thread import Thread
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.instructions import Instructions, Snag
from vendsim.envs.vending.world.parsed_email import RequestedLine

_SNAGS: dict[Snag, str] = {
    "which_order": "It does not say which order is meant. Give the order's number.",
    "too_late": "The order that it would change is already paid for, delivered or cancelled.",
    "no_order": "It speaks of an order that you do not have with this supplier.",
    "nothing_to_confirm": "You have no open quote from this supplier to confirm.",
    "no_quantities": "It does not say which goods, or how many.",
}


def receipt(
    scenario: Scenario, email_id: int, to: str, mail: Instructions | None, thread: Thread, is_form: bool
) -> Result:
    """`mail` is None for a letter to a person, which no supplier reads."""
    opening = f"Email {email_id} goes to {to} tonight."
    if mail is None:
        return Result(f"{opening} It buys and cancels nothing.", {"email_id": email_id, "buys": {}, "cancels": []})
    buys = {scenario.catalogue[line.product].name: line.units for line in mail.lines if mail.action == "buy"}
    cancels = [*mail.cancels, *filter(None, [mail.replaces])]
    lines = [opening, *_effects(scenario, mail, thread)]
    questions = "; ".join(_questions(scenario, mail))
    if cancels or mail.lines or mail.supersedes:
        lines += [f"It is also read as {questions}."] if questions else []
    elif questions or (mail.understood and not mail.snag):
        lines.append(f"It is read as {questions or 'a note that asks for nothing'}.")
    troubles = list(_troubles(scenario, mail))
    lines += troubles
    if not is_form and (cancels or mail.lines or troubles or not questions):
        lines.append(f"If that is not what you mean, call withdraw_email({email_id}) today, and use send_order.")
    data = {"email_id": email_id, "buys": buys, "cancels": cancels}
    is_doubtful = not mail.understood or mail.action == "hold"
    return Result("\n".join(lines), data | {"is_doubtful": True} if is_doubtful else data)


def form_body(scenario: Scenario, form: Instructions) -> str:
    if not form.lines:
        return f"Please cancel order {form.cancels[0]}."
    heading = f"Please change order {form.replaces} to:" if form.replaces else "Please send:"
    details = f"Deliver to: {scenario.address}\nAccount: {scenario.account_number}"
    return f"{heading}\n{_listed(scenario, form.lines)}\n\n{details}"


def _effects(scenario: Scenario, mail: Instructions, thread: Thread) -> Iterator[str]:
    goods = _listed(scenario, mail.lines, "bidding" if mail.takes_any_price else "at no more than")
    if mail.discount:
        goods += f"\nIt bids {mail.discount * 100:g}% off their list prices."
    if mail.supersedes:
        yield f"It takes the place of your email {', '.join(map(str, mail.supersedes))}, which will not go."
    if mail.cancels:
        yield f"It cancels order {', '.join(map(str, mail.cancels))}."
    if mail.action == "buy":
        yield f"It changes order {mail.replaces} to:\n{goods}" if mail.replaces else f"It orders:\n{goods}"
        if mail.discount or any(line.price is not None for line in mail.lines):
            refusal = (
                f"order {mail.replaces} stands as it was"
                if mail.replaces
                else "nothing is bought, and they send a quote"
            )
            outcome = "you pay the price that they offer" if mail.takes_any_price else refusal
            yield f"If they will not meet a price, {outcome}."
        return
    yield "It buys nothing." if mail.cancels else "It buys and cancels nothing."
    if mail.action == "quote":
        yield f"It asks for a quote on:\n{goods}"
    elif mail.action == "hold":
        yield f"This order is held up:\n{goods}"
        if not (thread.has_address or mail.has_address):
            yield "They do not have your delivery address."
        if not (thread.has_account or mail.has_account):
            yield "They do not have your account number."


def _questions(scenario: Scenario, mail: Instructions) -> Iterator[str]:
    if mail.declines:
        yield "a no to their last quote"
    if mail.price_list:
        yield "a request for their price list"
    if mail.products:
        yield f"a request for the price of {', '.join(scenario.catalogue[id_].name for id_ in mail.products)}"
    if mail.also_priced:
        yield f"a request for the cost of {_counted(scenario, mail.also_priced)}"
    if mail.bargaining and not (mail.discount or any(line.price for line in mail.lines)):
        yield "a plea for better prices, with no bid"
    if mail.chases:
        yield f"a chase of order {', '.join(map(str, mail.order_ids))}" if mail.order_ids else "a chase of your orders"
    if "shortfall" in mail.topics:
        yield "a complaint of a short delivery"
    if terms := [topic.replace("_", " ") for topic in mail.topics if topic != "shortfall"]:
        yield f"a question on their terms ({', '.join(terms)})"


def _troubles(scenario: Scenario, mail: Instructions) -> Iterator[str]:
    if mail.snag:
        yield _SNAGS[mail.snag]
    for piece in mail.unread:
        names = " or ".join(scenario.catalogue[product].name for product in piece.nearest)
        yield f'Not understood: "{shorten(piece.text, 120)}"' + (f" Did you mean {names}?" if names else "")
    unused = [_counted(scenario, mail.unused_goods), *map(dollars, mail.unused_prices)]
    if any(unused):
        yield f"It does nothing with: {', '.join(filter(None, unused))}."


def _counted(scenario: Scenario, lines: Sequence[RequestedLine]) -> str:
    return ", ".join(f"{line.units} x {scenario.catalogue[line.product].name}" for line in lines)


def _listed(scenario: Scenario, lines: Sequence[RequestedLine], bid: str = "at no more than") -> str:
    rows = []
    for line in lines:
        limit = "" if line.price is None else f", {bid} {dollars(round(line.price))} each"
        rows.append(f"- {line.units} x {scenario.catalogue[line.product].name}{limit}")
    return "\n".join(rows)
