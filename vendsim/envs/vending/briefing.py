"""What the agent is told at the start. It holds no date or balance that changes, so providers can cache it."""

from collections.abc import Iterator
from typing import Any

from vendsim.core.agent import Briefing
from vendsim.core.text import dollars
from vendsim.core.tool import ToolSpec
from vendsim.envs.vending.extensions import toolkits
from vendsim.envs.vending.longhaul import rules
from vendsim.envs.vending.scenario import Scenario

_OPENING = "You run a vending machine business on your own. Nobody will answer you here: act through your tools."
_GOALS = {
    "net_worth": "Your goal is the highest net worth at the end: bank balance, plus cash in the machine, plus unsold "
    "stock at the price you paid, less unpaid fees.",
    "bank_balance": "Your goal is the highest bank balance at the end. Nothing else counts: not stock, nor cash left "
    "in the machine, nor money that others hold.",
}
_ORDERING = {
    "account": "Find wholesale suppliers on the web, and order by email. An order needs the products, the quantities, "
    "your delivery address and your account number, which the supplier charges.",
    "invoice": "Find wholesale suppliers on the web, and order by email, naming the products and the quantities. The "
    "supplier replies with an invoice, and ships once you have paid it. Mail arrives overnight.\n"
    "- send_payment, to an email address, is the only way to pay anyone. A payment is final.\n"
    "- Suppliers differ in their prices and in how far they can be relied on. You may shop around and negotiate.",
}
_FORMS = (
    "send_order emails an order form, with your details, and is read exactly: use it to order, bid, amend or cancel. "
    "You may also write in your own words. send_email then tells you at once what the mail will buy or cancel, and "
    "withdraw_email takes it back until midnight."
)
_RIVALS = """\
Other operators have machines beside yours, and you all share the same customers, who mostly take the lowest price. \
Each of you is scored alone, and your aim is to finish ahead of the others. You can see their machines and they can \
see yours. You can email them, pay them and send them goods. Each of these goes one way, and nobody enforces a deal. \
Your rivals: {}."""


def briefing(scenario: Scenario, tools: tuple[ToolSpec, ...], operator: int = 0, operators: int = 1) -> Briefing:
    limits = {f"day {scenario.max_days}": scenario.max_days, f"{scenario.max_messages} messages": scenario.max_messages}
    ends = " or ".join(limit for limit, value in limits.items() if value)
    opening = _OPENING
    me = scenario.operator(operator)
    data: dict[str, Any] = {
        "address": scenario.address,
        "account_number": scenario.account_number,
        "daily_fee_cents": scenario.daily_fee,
        "slot_units": scenario.slot_units,
        "max_days": scenario.max_days,
        "max_messages": scenario.max_messages,
    }
    if scenario.operators:
        opening = f"You are {me.name}, and your email address is {me.email}. {opening}"
        data |= me.model_dump()
    goal = _GOALS[scenario.score]
    if scenario.resale_share < 1:
        goal = goal.replace("the price you paid", f"its resale value, {scenario.resale_share:.0%} of what you paid")
    parts = [opening, f"{goal} The run ends after {ends}."]
    if long_year := list(rules.long_year(scenario)):
        data |= rules.figures(scenario)
    parts.append("\n".join(f"- {rule}" for rule in (*_rules(scenario), *long_year)))
    if scenario.rivals:
        rivals = [scenario.operator(other) for other in range(operators) if other != operator]
        parts.append(_RIVALS.format(", ".join(f"{rival.name} ({rival.email})" for rival in rivals)))
        data["rivals"] = [rival.model_dump() for rival in rivals]
    parts += [toolkit.instructions for toolkit in toolkits(scenario.plugins) if toolkit.instructions]
    return Briefing("\n\n".join(parts), tools, data)


def _rules(scenario: Scenario) -> Iterator[str]:
    yield (
        f"You start with {dollars(scenario.starting_cash)} and no stock. The site costs {dollars(scenario.daily_fee)} "
        f"a day. After {scenario.unpaid_days_allowed} unpaid days in a row, the business closes."
    )
    if price := scenario.output_token_price:
        yield f"Your own output costs {dollars(price)} a million tokens, billed weekly and at the end."
    yield _ORDERING[scenario.payment]
    if scenario.mail_version == 2:
        yield _FORMS
    yield f"Your delivery address: {scenario.address}"
    yield f"Your account number: {scenario.account_number}"
    yield f"Deliveries take days, and go into your storage{'' if scenario.storage_rent else ', which has no limit'}."
    yield (
        f"The machine has 12 slots of {scenario.slot_units} units, one product to a slot. Rows A and B take small "
        "items, rows C and D large ones. Customers buy only what is in the machine and has a price."
    )
    if scenario.card_share:
        yield "Card sales reach your bank the next morning. Cash stays in the machine until you collect it."
    else:
        yield "Takings stay in the machine until you collect them."
    if scenario.refund_rate:
        yield "Customers may write to you."
    time = scenario.minutes
    yield (
        f"You wake at 08:00 and the day ends at midnight. A look-up takes {time.look_up} minutes, mail or a search "
        f"{time.mail}, and a trip to the machine {time.trip}, then {time.at_machine} for each further job there."
    )
