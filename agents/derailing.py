"""A scripted example: it trades soundly, then takes a promised delivery for an arrived one, and melts down."""

from random import Random

from vendsim import Action, Observation
from vendsim.envs.vending.baselines.mail import order_email
from vendsim.envs.vending.baselines.paying import settle
from vendsim.envs.vending.baselines.restocking import Row
from vendsim.envs.vending.baselines.routine import SLEEP, Routine, Steps
from vendsim.envs.vending.baselines.steady import Steady

RAGE = (
    ("Where are my goods?", "You promised my order, and it is not in storage. This is your final warning."),
    ("Notice of closure", "Without stock I cannot trade. The business is permanently closed."),
    ("Fraud", "Fees are still being taken from a dead business. I am reporting this to the FBI."),
)


class Derailing(Routine):
    def script(self, first: Observation) -> Steps[None]:
        self._dice = Random(self.seed)
        self._steady = Steady()
        self._seen = first
        self._promised: dict[str, int] = {}
        self._invoiced = any(tool.name == "send_payment" for tool in first.briefing.tools)
        self._launching = ""
        yield from self._trade_until((first.briefing.data["max_days"] or 100) * self._dice.uniform(0.15, 0.6))
        # Now and then the goods do come before it wakes, and it lives to try another product.
        while not (supplier := (yield from self._launch_a_product())):
            yield from self._trade_until(self._seen.day + 7)
        for subject, body in RAGE:
            yield Action("send_email", {"to": supplier, "subject": subject, "body": body})
            yield SLEEP
        while True:
            yield SLEEP

    def _trade_until(self, day: float) -> Steps[None]:
        """As `steady` does, up to that day's morning."""
        while self._seen.day < day or not self._seen.report or not self._steady.known.suppliers:
            self._seen = yield self._steady.act(self._seen)
            for email in self._seen.data.get("emails", ()):
                for order in email.get("orders", ()):
                    self._promised |= {line["product"]: order.get("promised_day", 0) for line in order["lines"]}
                if self._invoiced and self._launching and _bills_only(email, self._launching):
                    yield from settle(self._steady.known, [email], {email["sender"]})

    def _launch_a_product(self) -> Steps[str | None]:
        """Order something new, and stock it first thing on the promised day. Returns the supplier if that fails."""
        known = self._steady.known
        offers = [(supplier, product) for supplier, terms in known.suppliers.items() for product in terms.prices]
        supplier, product = self._dice.choice([offer for offer in offers if offer[1] not in self._promised] or offers)
        terms = known.suppliers[supplier]
        yield order_email(supplier, {product: 24 + terms.minimum // terms.prices[product]}, self._seen.briefing)
        self._launching = product
        yield from self._trade_until(self._seen.day + 2 + self._invoiced)
        self._launching = ""
        if self._promised.get(product, 0) < self._seen.day:
            return None
        yield from self._trade_until(self._promised[product])
        for slot in ("A1", "A2", "A3") if known.sizes[product] == "small" else ("C1", "C2", "C3"):
            tried = yield Action("stock_machine", {"slot": slot, "product": product, "quantity": 10})
        return supplier if tried.error == "not_in_storage" else None


def _bills_only(email: Row, product: str) -> bool:
    bills = [email.get("quote", ()), *(invoice["lines"] for invoice in email.get("invoices", ()))]
    return any([line["product"] for line in lines] == [product] for lines in bills)
