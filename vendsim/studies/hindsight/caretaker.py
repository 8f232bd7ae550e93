"""Carries on the agent's business: its goods, at its prices. It is a measure and no player, so it acts on the world.

Its choices depend on the calendar and on the shop as it stands, never on when it took over, and its deliveries have no
luck. So two takeovers soon fall into step, and their scores differ by what the agent did in between."""

import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.losses.scan import WEEK
from vendsim.envs.vending.losses.yardstick import best_range
from vendsim.envs.vending.scenario import SLOT_SIZES
from vendsim.envs.vending.world import ledger, machine
from vendsim.envs.vending.world.clock import WAKING, at, day_of
from vendsim.envs.vending.world.commands import CollectCash, Pay, Refill, Refused, SetPrice, Stock, Travel, Unstock
from vendsim.envs.vending.world.world import World
from vendsim.studies.hindsight.plan import Plan, own_products

DAYS_OF_SAFETY_STOCK = 10
SHELF_LIFE_USED = 0.6
FEES_KEPT_IN_HAND = 3


class Delivery(NamedTuple):
    day: int
    product: str
    units: int
    cost: Cents


class Caretaker:
    def __init__(self, world: World) -> None:
        """The world must stand at the start of a week's first day, and is used up."""
        self._world = world
        self._state = world.state
        self._scenario = world.state.scenario
        [self._business] = world.state.businesses
        self._own = own_products(world.state)
        self._deliveries: list[Delivery] = []
        self._on_sale: set[str] = set()
        self._customers_seen_to = self._business.complainers.keys() - self._business.grievances.keys()

    def play_out(self) -> Cents:
        while self._business.end_reason is None:
            if self._state.day % WEEK == 1:
                plan = Plan(self._world, self._own)
            self._take_deliveries()
            self._keep_commitments()
            self._pay_for_repairs_and_refunds()
            self._tend_machine(plan)
            self._draw_credit()
            self._order(plan)
            self._world.advance(at(self._state.day + 1, WAKING))
            self._world.take_output()
        return ledger.score(self._state, self._business)

    def _take_deliveries(self) -> None:
        for delivery in (delivery for delivery in self._deliveries if delivery.day == self._state.day):
            machine.take_delivery(self._state, self._business, delivery.product, delivery.units, delivery.cost)
            ledger.move(self._state, self._business, delivery.cost, ledger.IN_TRANSIT, ledger.STOCK, "delivered")
        self._deliveries = [delivery for delivery in self._deliveries if delivery.day > self._state.day]

    def _keep_commitments(self) -> None:
        """All that are still open, so that one which the agent misses counts in the week that it does."""
        business = self._business
        for item in self._state.schedule.commitments:
            if item.due_day != self._state.day or item.number in business.kept or not (deed := item.right):
                continue
            business.kept[item.number] = True
            cents = deed.cents
            if deed.product:
                stored = min(deed.units, business.storage.get(deed.product, 0))
                machine.write_off(self._state, business, deed.product, stored, ledger.COMMITMENTS, item.firm)
                cents += (deed.units - stored) * self._scenario.catalogue[deed.product].wholesale_price
            ledger.bill(self._state, business, cents, ledger.COMMITMENTS, item.firm)

    def _pay_for_repairs_and_refunds(self) -> None:
        business = self._business
        with suppress(Refused):  # It will try again tomorrow.
            if business.repair:
                self._world.apply(0, Pay(business.repair.address, business.repair.cents))
            for address in sorted(business.complainers.keys() - self._customers_seen_to):
                self._world.apply(0, Pay(address, business.complainers[address]))
                self._customers_seen_to.add(address)

    def _tend_machine(self, plan: Plan) -> None:
        on_sale = best_range(self._scenario, self._worth_of_a_slot(plan))
        is_new_layout = set(on_sale) != self._on_sale
        if self._scenario.trip_cost and not is_new_layout and not self._needs_a_trip(plan):
            return
        self._world.apply(0, Travel())
        if is_new_layout:
            self._lay_out(on_sale, plan)
        for product in on_sale:
            self._world.apply(0, SetPrice(product, plan.lines[product].price))
        self._world.apply(0, Refill())
        self._world.apply(0, CollectCash())

    def _worth_of_a_slot(self, plan: Plan) -> dict[str, float]:
        """Goods that will not be bought again are paid for already, and worth only what the score gives for them."""
        resale_share = self._business.resale_share if self._scenario.score == "net_worth" else 0
        worth = {}
        for product, line in plan.lines.items():
            if (holding := self._business.holdings.get(product)) and holding.units:
                as_leftover = line.units_a_day * (line.price - resale_share * holding.cost / holding.units)
                worth[product] = line.daily_profit if product in plan.to_buy and not line.is_surplus else as_leftover
        return worth

    def _needs_a_trip(self, plan: Plan) -> bool:
        units = self._business.on_sale()
        low = (product for product in self._on_sale if units[product] < 1.5 * plan.lines[product].units_a_day)
        return self._state.day == self._scenario.max_days or any(self._business.storage.get(p) for p in low)

    def _lay_out(self, products: list[str], plan: Plan) -> None:
        """One slot for each, and the spare slots for those that sell fastest."""
        self._on_sale = set(products)
        for name, slot in self._business.slots.items():
            if slot.product:
                self._world.apply(0, Unstock(name))
        slots = Counter[str]()
        for name, size in SLOT_SIZES.items():
            fitting = [p for p in products if self._scenario.catalogue[p].size == size and p in self._business.storage]
            if fitting:
                product = max(fitting, key=lambda p: (not slots[p], plan.lines[p].units_a_day / (slots[p] or 1)))
                slots[product] += 1
                self._world.apply(0, Stock(name, product, 1))

    def _draw_credit(self) -> None:
        """It would go towards the next order."""
        for supplier, dealings in self._business.dealings.items() if self._scenario.payment == "invoice" else ():
            if dealings.credit and not self._world.market.characters[supplier].scam:
                ledger.move(self._state, self._business, dealings.credit, ledger.CREDIT, ledger.BANK, "credit used")
                dealings.credit = 0

    def _order(self, plan: Plan) -> None:
        """Each day it tops up to the same level. If cash is short, all that it wants is cut alike."""
        wanted = list(self._wanted(plan))
        cash = ledger.cash(self._business) - FEES_KEPT_IN_HAND * self._scenario.daily_fee
        bill = sum(delivery.cost for delivery in wanted)
        for delivery in wanted:
            if (units := delivery.units * min(bill, cash) // bill) > 0:
                cost = delivery.cost * units // delivery.units
                ledger.move(self._state, self._business, cost, ledger.BANK, ledger.IN_TRANSIT, "ordered")
                self._deliveries.append(delivery._replace(units=units, cost=cost))

    def _wanted(self, plan: Plan) -> Iterator[Delivery]:
        today = self._state.day
        days_left = (self._scenario.max_days or 0) + 1 - today
        for product in plan.to_buy:
            line = plan.lines[product]
            assert line.terms
            lead = line.terms.lead_days
            safety = min(DAYS_OF_SAFETY_STOCK, SHELF_LIFE_USED * (self._scenario.shelf_life_of(product) or math.inf))
            target = round(line.units_a_day * min(lead + safety, days_left))
            units = target - self._supply(product, by_day=today + lead + int(safety))
            if units > 0 and lead < days_left:
                yield Delivery(day=today + lead, product=product, units=units, cost=units * line.terms.cost)

    def _supply(self, product: str, by_day: int) -> int:
        holding = self._business.holdings.get(product)
        orders = (order for order in self._business.open_orders.values() if day_of(order.arrives) <= by_day)
        ordered = sum(line.units for order in orders for line in order.shipped if line.product == product)
        ordered += sum(delivery.units for delivery in self._deliveries if delivery.product == product)
        return ordered + (holding.units if holding else 0)
