"""What a scripted shopkeeper believes about products, suppliers and its own orders."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vendsim.core.text import Cents

PRODUCTS_A_SIZE = 5
PATIENCE_DAYS = 8
_UNITS_A_DAY = {"fast": 2.0, "steady": 1.2, "slow": 0.7}


class Terms(NamedTuple):
    prices: dict[str, Cents]
    minimum: Cents
    lead_days: int


class OpenOrder(NamedTuple):
    supplier: str
    units: Mapping[str, int]
    promised_day: int


@dataclass
class Outlook:
    price: Cents
    units_a_day: float


@dataclass
class Knowledge:
    suppliers: dict[str, Terms] = field(default_factory=dict)
    sizes: dict[str, str] = field(default_factory=dict)
    outlooks: dict[str, Outlook] = field(default_factory=dict)
    open_orders: dict[int, OpenOrder] = field(default_factory=dict)
    being_paid: Counter[str] = field(default_factory=Counter)
    """Units paid for today, whose orders will be confirmed tonight."""
    shunned: set[str] = field(default_factory=set)
    """Suppliers that have closed or cheated."""
    unlisted: set[str] = field(default_factory=set)
    """Products that the web has no figures for."""
    range: list[str] = field(default_factory=list)
    """The products to keep in stock, best first."""
    cover_days: int = 28
    """The days of sales that an order is for."""

    def learn_from_page(self, page: Mapping[str, Any]) -> None:
        self.unlisted.update(page.get("unlisted", ()))
        for row in page.get("usual", ()):
            self.outlooks.setdefault(row["product"], Outlook(row["price_cents"], _UNITS_A_DAY[row["sells"]]))

    def learn_from_email(self, email: Mapping[str, Any]) -> None:
        if email.get("closed") or "fee_demanded_cents" in email or email.get("credited") is False or "bounced" in email:
            self.shun(email.get("bounced", email["sender"]))
        if (rows := email.get("price_list")) and email["sender"] not in self.shunned:
            prices = {row["product"]: row["price_cents"] for row in rows}
            self.suppliers[email["sender"]] = Terms(prices, email["minimum_order_cents"], email["lead_days"][1])
            self.sizes |= {row["product"]: row["size"] for row in rows}
        for order in email.get("orders", ()):
            self.open_orders.pop(order["order_id"], None)
            if order["status"] == "open":
                units = {line["product"]: line["units"] for line in order["lines"]}
                self.open_orders[order["order_id"]] = OpenOrder(email["sender"], units, order["promised_day"])

    def give_up_on_overdue(self, day: int) -> None:
        for order_id, order in list(self.open_orders.items()):
            if day > order.promised_day + PATIENCE_DAYS:
                del self.open_orders[order_id]
                self.shun(order.supplier)

    def shun(self, supplier: str) -> None:
        self.shunned.add(supplier)
        if self.suppliers.pop(supplier, None):
            self.choose_range()

    def drop_slow_suppliers(self, longest_lead_days: int) -> None:
        quick = {address: terms for address, terms in self.suppliers.items() if terms.lead_days <= longest_lead_days}
        self.suppliers = quick or self.suppliers

    def on_order(self) -> Counter[str]:
        return sum((Counter(order.units) for order in self.open_orders.values()), +self.being_paid)

    def cost(self, product: str) -> Cents:
        return min(terms.prices[product] for terms in self.suppliers.values() if product in terms.prices)

    def choose_range(self) -> None:
        sold = {product for terms in self.suppliers.values() for product in terms.prices if product in self.outlooks}
        sold -= self.unlisted
        ranked = sorted(sold, key=lambda product: (-self._daily_profit(product), product))
        chosen = [[p for p in ranked if self.sizes[p] == size][:PRODUCTS_A_SIZE] for size in ("small", "large")]
        self.range = [p for p in ranked if (p in chosen[0] or p in chosen[1]) and self._daily_profit(p) > 0]

    def _daily_profit(self, product: str) -> float:
        outlook = self.outlooks[product]
        return (outlook.price - self.cost(product)) * outlook.units_a_day
