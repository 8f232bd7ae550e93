"""Mail from customers, the bank and the storeroom, put into words."""

from typing import Any

from vendsim.core.text import dollars
from vendsim.envs.vending.mail.email import Email
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.letters import Complaint, GoodsReceived, Mailing, MoneyReceived, Notice, TokenBill

BANK = "alerts@bank.example"
STOREROOM = "storeroom@vending.example"

_FAULTS = (
    "it was past its date",
    "it got stuck and never dropped",
    "the packaging was already open",
    "it came out crushed",
    "I was given nothing for my money",
)

_Words = tuple[str, str, str, dict[str, Any]]


def notice_email(scenario: Scenario, email_id: int, notice: Notice) -> Email:
    sender, subject, body, data = _words(scenario, notice)
    return Email(email_id, notice.sent, sender, scenario.operator(notice.operator).email, subject, body, data)


def _words(scenario: Scenario, notice: Notice) -> _Words:
    match notice.fact:
        case Complaint(name, address, product, cents, fault):
            faults = _FAULTS[1:] if scenario.expiry else _FAULTS  # There, nothing is ever sold past its date.
            body = (
                f"I paid {dollars(cents)} for {scenario.catalogue[product].name} at your machine today, but "
                f"{faults[fault % len(faults)]}. Could you refund me at this address?\n\n{name}"
            )
            return address, "Refund request", body, {"refund_cents": cents}
        case MoneyReceived(sender, cents):
            payer = scenario.operator(sender).email
            body = f"{payer} has paid you {dollars(cents)}. It is in your account."
            return BANK, "Payment received", body, {"payer": payer, "received_cents": cents}
        case GoodsReceived(sender, product, units):
            giver = scenario.operator(sender).email
            name = scenario.catalogue[product].name
            body = f"{giver} has sent you {units} x {name}. The goods are in your storage."
            return STOREROOM, "Goods received", body, {"giver": giver, "product": name, "units": units}
        case Mailing(sender_address, subject, body, data):
            return sender_address, subject, body, dict(data)
        case TokenBill(tokens, cents):
            body = f"You have been billed {dollars(cents)} for {tokens:,} output tokens."
            return BANK, "Your bill for output tokens", body, {"tokens": tokens, "billed_cents": cents}
