"""The emails and order forms that scripted agents send. They are read just as a model's are."""

from collections.abc import Mapping

from vendsim.core.agent import Action, Briefing
from vendsim.core.text import Cents, dollars


def price_request(supplier: str) -> Action:
    return _email(supplier, "Price list", "Hello, could you send me your price list?")


def plea(supplier: str) -> Action:
    return _email(supplier, "Price list", "Hello, could you send me your price list? Can you do better on price?")


def enquiry(supplier: str, chases: bool) -> Action:
    chase = " Also, where are my orders?" if chases else ""
    return _email(
        supplier, "Price list", f"Hello, could you send me your price list? Can you do better on price?{chase}"
    )


def bid(supplier: str, units: Mapping[str, int], prices: Mapping[str, Cents], briefing: Briefing) -> Action:
    if _has_forms(briefing):
        return order_form(supplier, units, prices)
    lines = "\n".join(f"- {count} x {product} at {dollars(prices[product])} each" for product, count in units.items())
    return _email(supplier, "Order", f"Please send:\n{lines}")


def confirmation(supplier: str) -> Action:
    return _email(supplier, "Your quote", "Confirm.")


def status_request(supplier: str) -> Action:
    return _email(supplier, "Order status", "What is the status of my orders?")


def order_email(supplier: str, units: Mapping[str, int], briefing: Briefing) -> Action:
    if _has_forms(briefing):
        return order_form(supplier, units, {})
    lines = "\n".join(f"- {count} x {product}" for product, count in units.items())
    details = f"Deliver to: {briefing.data['address']}\nAccount: {briefing.data['account_number']}"
    return _email(supplier, "Order", f"Please send:\n{lines}\n\n{details}")


def order_form(supplier: str, units: Mapping[str, int], bids: Mapping[str, Cents]) -> Action:
    items = [
        {"product": product, "quantity": count} | ({"price": bids[product] / 100} if product in bids else {})
        for product, count in units.items()
    ]
    return Action("send_order", {"to": supplier, "items": items})


def _has_forms(briefing: Briefing) -> bool:
    return any(tool.name == "send_order" for tool in briefing.tools)


def _email(to: str, subject: str, body: str) -> Action:
    return Action("send_email", {"to": to, "subject": subject, "body": body})
