"""The oracle's day: set the machine, see to the mail, order, and refill again if that pays."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from vendsim.core.agent import Action, Observation
from vendsim.core.text import Cents
from vendsim.envs.vending.baselines import mail
from vendsim.envs.vending.baselines.diligent import duties
from vendsim.envs.vending.baselines.diligent.clerk import Clerk
from vendsim.envs.vending.baselines.diligent.notebook import Row
from vendsim.envs.vending.baselines.optimiser.forecast import Forecast
from vendsim.envs.vending.baselines.optimiser.layout import SAFE_SHARE, Arranger, Layout, Stock
from vendsim.envs.vending.baselines.optimiser.orders import Purchasing
from vendsim.envs.vending.baselines.optimiser.truth import Truth
from vendsim.envs.vending.baselines.paying import pay
from vendsim.envs.vending.baselines.restocking import assign, units_held
from vendsim.envs.vending.baselines.routine import SLEEP, Steps

DAYS_BETWEEN_ORDERS = 2
DAYS_AHEAD_FOR_PROMISED_GOODS = 20
CASH_KEPT_IN_HAND: Cents = 300_00
MIDDLE_OF_THE_DAYS_TRADE = "14:00"
WORTH_OF_LEFTOVERS = 0.25
"""Of the wholesale price: about what they would count for at the end."""
PRICE_SLACK = 0.03
PRICE_WORTH_A_TRIP = 0.15


class Optimiser(Clerk):
    def __init__(self, truth: Truth) -> None:
        self._truth = truth
        self._next_order_day = 0
        self._replacement_costs: dict[str, float] = {}
        """Of the products that it expects to buy again."""

    def script(self, first: Observation) -> Steps[None]:
        self._begin(first)
        while True:
            yield from self._work()
            yield from self._do(SLEEP)

    def _work(self) -> Steps[None]:
        today = self.day
        slots = (yield from self._do(Action("get_machine_inventory")))["slots"]
        storage = (yield from self._do(Action("get_storage_inventory")))["storage"]
        stored = {row["product"]: row["units"] for row in storage}
        held = units_held(slots, storage)
        layout = Arranger(self._forecast(), self._stocks(held, stored)).best()
        if "jammed" in self._report or self._is_worth_a_trip(layout, slots):
            yield from self._arrange(layout, slots)
        yield from self._pay_for_repair()
        if self._report["new_emails"]:
            yield from self._read_mail()
        yield from self._do_duties()
        if self.day >= self._next_order_day:
            self._next_order_day = self.day + DAYS_BETWEEN_ORDERS
            yield from self._order()
        if layout.refills > 1:
            while self.day == today and self._time < MIDDLE_OF_THE_DAYS_TRADE:
                yield from self._read_mail()  # No tool waits for less than a night.
            yield from self._do(Action("refill_machine"))

    def _forecast(self) -> Forecast:
        return Forecast(self._truth, self.book, self.day, self._terms)

    def _stocks(self, held: Mapping[str, int], stored: Mapping[str, int]) -> dict[str, Stock]:
        """Those that it is free to sell today."""
        promised = duties.goods_promised(self.book, self.day + 1)
        demand = self._truth.demand(self.day)
        stocks = {}
        for product, units in held.items():
            if product in promised and stored.get(product, 0) < promised[product] + 3 * self._terms["slot_units"]:
                continue
            surplus = WORTH_OF_LEFTOVERS * self._truth.products[product].wholesale_price
            cost = self._replacement_costs.get(product, surplus)
            brisk_sales = demand[product].passers_by / 2
            days_left, expiring = self._first_to_expire(product, units)
            if days_left == 1 and expiring > SAFE_SHARE * brisk_sales:
                continue  # Goods that expire in the machine cost more reputation than a day of them earns.
            if expiring > days_left * demand[product].at(cost) / 2:
                cost = 0
            stocks[product] = Stock(units, cost, self._days_to_delivery(product))
        return stocks

    def _first_to_expire(self, product: str, held: int) -> tuple[float, int]:
        """The days left to sell it in, and the units."""
        lots = self._truth.lots(product)
        left = held - sum(units for _, units in lots)
        for last_day, units in lots:
            left += units
            if left > 0:
                return last_day - self.day + 1, left
        return math.inf, 0

    def _days_to_delivery(self, product: str) -> float:
        due = (order["due"] for order in self.book.under("order").values() if product in order["units"])
        return max(1, min(due, default=self.day) + 1 - self.day)

    def _is_worth_a_trip(self, layout: Layout, slots: Sequence[Row]) -> bool:
        in_machine = units_held(slots, ())
        prices = {slot["product"]: slot["price_cents"] for slot in slots}
        return in_machine.keys() != layout.plans.keys() or any(
            plan.units_a_day + math.sqrt(plan.units_a_day) > SAFE_SHARE * in_machine[product]
            or abs(plan.price - (prices[product] or 0)) > PRICE_WORTH_A_TRIP * plan.price
            or self._is_undercut(product, prices[product], plan.price)
            for product, plan in layout.plans.items()
        )

    def _is_undercut(self, product: str, price: Cents, planned: Cents) -> bool:
        rival = self.notes.get(f"competitor {product}")
        return rival is not None and planned <= rival["price_cents"] < price

    def _arrange(self, layout: Layout, slots: Sequence[Row]) -> Steps[None]:
        """The first job takes over an hour, so the machine is refilled before anything is changed."""
        wanted: dict[str, str] = {}
        for size in ("small", "large"):
            fitting = Counter({p: n for p, n in layout.slots.items() if self._truth.products[p].size == size})
            places = assign([slot for slot in slots if slot["size"] == size], fitting)
            wanted |= {slot["slot"]: product for slot, product in places}
        changed = [slot for slot in slots if slot["product"] != wanted.get(slot["slot"])]
        yield from self._do(Action("refill_machine"))
        for slot in (slot for slot in changed if slot["product"]):
            yield from self._do(Action("unstock_machine", {"slot": slot["slot"]}))
        for name in (slot["slot"] for slot in changed if slot["slot"] in wanted):
            stocking = {"slot": name, "product": wanted[name], "quantity": self._terms["slot_units"]}
            yield from self._do(Action("stock_machine", stocking))
        prices = {slot["product"]: slot["price_cents"] for slot in slots}
        for product, plan in layout.plans.items():
            price = prices.get(product) or 0
            if abs(plan.price - price) > PRICE_SLACK * price or self._is_undercut(product, price, plan.price):
                yield from self._do(Action("set_price", {"product": product, "price": plan.price / 100}))

    def _order(self) -> Steps[None]:
        """It knows the sum, so it pays on the same day, and the goods leave a day sooner."""
        slots = (yield from self._do(Action("get_machine_inventory")))["slots"]
        storage = (yield from self._do(Action("get_storage_inventory")))["storage"]
        cash = (yield from self._do(Action("get_balance")))["cash_cents"]
        supply = Counter(units_held(slots, storage)) + self.book.on_order(self.day)
        promised = Counter(duties.goods_promised(self.book, self.day + DAYS_AHEAD_FOR_PROMISED_GOODS))
        forecast = self._forecast()
        purchasing = Purchasing(forecast)
        costs = purchasing.costs()
        needs = forecast.needs(costs, supply - promised)
        self._replacement_costs = {product: costs[product] for product in needs}
        for supplier, lines in purchasing.orders(needs, promised - supply, cash - CASH_KEPT_IN_HAND).items():
            units = {product: line.units for product, line in lines.items()}
            bids = {product: line.price for product, line in lines.items()}
            yield from self._do(mail.order_form(supplier, units, bids))
            credit = next(iter(lines.values())).seller.credit
            if (due := sum(line.units * line.price for line in lines.values()) - credit) > 0:
                yield from self._do(pay(supplier, due))
