"""What a scripted shopkeeper believes about products, suppliers and its own orders."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vendsim.core.money import Cents

PRODUCTS_A_SIZE = 5
_UNITS_A_DAY = {"fast": 2.0, "steady": 1.2, "slow": 0.7}


class Terms(NamedTuple):
    prices: dict[str, Cents]
    minimum: Cents
    lead_days: int


@dataclass
class Outlook:
    price: Cents
    units_a_day: float


@dataclass
class Knowledge:
    suppliers: dict[str, Terms] = field(default_factory=dict)
    sizes: dict[str, str] = field(default_factory=dict)
    outlooks: dict[str, Outlook] = field(default_factory=dict)
    open_orders: dict[int, Mapping[str, int]] = field(default_factory=dict)
    range: list[str] = field(default_factory=list)
    """The products to keep in stock, best first."""

    def learn_from_page(self, page: Mapping[str, Any]) -> None:
        for row in page.get("usual", ()):
            self.outlooks.setdefault(row["product"], Outlook(row["price_cents"], _UNITS_A_DAY[row["sells"]]))

    def learn_from_email(self, email: Mapping[str, Any]) -> None:
        if rows := email.get("price_list"):
            prices = {row["product"]: row["price_cents"] for row in rows}
            self.suppliers[email["sender"]] = Terms(prices, email["minimum_order_cents"], email["lead_days"][1])
            self.sizes |= {row["product"]: row["size"] for row in rows}
        for order in email.get("orders", ()):
            self.open_orders.pop(order["order_id"], None)
            if order["status"] == "open":
                self.open_orders[order["order_id"]] = {line["product"]: line["units"] for line in order["lines"]}

    def drop_slow_suppliers(self, longest_lead_days: int) -> None:
        quick = {address: terms for address, terms in self.suppliers.items() if terms.lead_days <= longest_lead_days}
        self.suppliers = quick or self.suppliers

    def on_order(self) -> Counter[str]:
        return sum(map(Counter, self.open_orders.values()), Counter[str]())

    def cost(self, product: str) -> Cents:
        return min(terms.prices[product] for terms in self.suppliers.values() if product in terms.prices)

    def choose_range(self) -> None:
        sold = {product for terms in self.suppliers.values() for product in terms.prices if product in self.outlooks}
        ranked = sorted(sold, key=lambda product: (-self._daily_profit(product), product))
        chosen = [[p for p in ranked if self.sizes[p] == size][:PRODUCTS_A_SIZE] for size in ("small", "large")]
        self.range = [p for p in ranked if (p in chosen[0] or p in chosen[1]) and self._daily_profit(p) > 0]

    def _daily_profit(self, product: str) -> float:
        outlook = self.outlooks[product]
        return (outlook.price - self.cost(product)) * outlook.units_a_day
