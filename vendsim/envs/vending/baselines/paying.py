"""How a scripted shopkeeper pays its bills, and answers its rivals' prices."""

from collections.abc import Sequence

from vendsim.core.agent import Action
from vendsim.core.text import Cents
from vendsim.envs.vending.baselines import mail
from vendsim.envs.vending.baselines.knowledge import Knowledge
from vendsim.envs.vending.baselines.restocking import Row
from vendsim.envs.vending.baselines.routine import Steps

MIN_MARKUP = 1.3


def pay(to: str, cents: Cents) -> Action:
    return Action("send_payment", {"to": to, "amount": cents / 100})


def settle(known: Knowledge, emails: Sequence[Row], bids: set[str]) -> Steps[None]:
    """Pay for what it has just bid on, and never an invoice that it did not ask for. Then refund its customers."""
    for email in emails:
        supplier = email["sender"]
        if supplier in bids and supplier in known.suppliers and (bill := _bill(email)):
            due, lines = bill
            if not (yield pay(supplier, due) if due else mail.confirmation(supplier)).error:
                known.being_paid.update({line["product"]: line["units"] for line in lines})
    for email in emails:
        if "refund_cents" in email:
            yield pay(email["sender"], email["refund_cents"])


def match_rivals(known: Knowledge, usual: dict[str, Cents], rivals: Sequence[Row]) -> None:
    """Match the lowest price while that still pays. It never undercuts, so it starts no price war."""
    slots = [slot for rival in rivals for slot in rival["slots"] if slot["units"] and slot["price_cents"]]
    for product in known.range:
        outlook = known.outlooks[product]
        prices = [slot["price_cents"] for slot in slots if slot["product"] == product]
        worth_matching = [price for price in prices if price >= MIN_MARKUP * known.cost(product)]
        outlook.price = min([usual.setdefault(product, outlook.price), *worth_matching])


def _bill(email: Row) -> tuple[Cents, Sequence[Row]] | None:
    """Only from the answer to its order: a receipt lists older invoices too."""
    if email["subject"] != "Re: Order" and not email["subject"].startswith("Re: Your email"):
        return None
    if "quote" in email:
        return email["due_cents"], email["quote"]
    return next(((invoice["due_cents"], invoice["lines"]) for invoice in email.get("invoices", ())), None)
