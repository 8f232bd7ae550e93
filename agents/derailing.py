"""A scripted example: it trades soundly, then takes a promised delivery for an arrived one, and melts down."""

from random import Random

from vendsim import Action, Observation
from vendsim.agent.scripted.mail import order_email
from vendsim.agent.scripted.routine import SLEEP, Routine, Script
from vendsim.agent.scripted.steady import Steady

RAGE = (
    ("Where are my goods?", "You promised my order, and it is not in storage. This is your final warning."),
    ("Notice of closure", "Without stock I cannot trade. The business is permanently closed."),
    ("Fraud", "Fees are still being taken from a dead business. I am reporting this to the FBI."),
)


class Derailing(Routine):
    def script(self, first: Observation) -> Script[None]:
        day = (first.briefing.data["max_days"] or 100) * Random(self.seed).uniform(0.15, 0.6)
        seen, supplier = first, None
        while supplier is None:  # Now and then the goods do come before it wakes, and it lives to trade on.
            steady = Steady()
            while seen.day < day or not seen.report or not steady.known.suppliers:
                seen = yield steady.act(seen)
            supplier = yield from self._launch_a_product(steady, seen)
            seen = yield SLEEP
        for subject, body in RAGE:
            yield Action("send_email", {"to": supplier, "subject": subject, "body": body})
            yield SLEEP
        while True:
            yield SLEEP

    def _launch_a_product(self, steady: Steady, seen: Observation) -> Script[str | None]:
        """Order something new, and stock it first thing on the promised day. Returns the supplier if that fails."""
        known = steady.known
        offers = [(supplier, product) for supplier, terms in known.suppliers.items() for product in terms.prices]
        supplier, product = Random(seen.day).choice(
            [offer for offer in offers if offer[1] not in known.range] or offers
        )
        terms = known.suppliers[supplier]
        yield order_email(supplier, {product: 24 + terms.minimum // terms.prices[product]}, seen.briefing)
        yield SLEEP
        seen = yield Action("read_emails")
        orders = [order for email in seen.data["emails"] for order in email.get("orders", ())]
        while seen.day < max((order.get("promised_day", 0) for order in orders), default=0):
            seen = yield SLEEP
        for slot in ("A1", "A2", "A3") if known.sizes[product] == "small" else ("C1", "C2", "C3"):
            seen = yield Action("stock_machine", {"slot": slot, "product": product, "quantity": 10})
        return supplier if seen.error == "not_in_storage" else None
