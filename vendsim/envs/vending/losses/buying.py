"""What the goods that were sold cost beyond the yardstick's price.

Goods that expired count under that cause, at all that they cost, and so not here."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.losses.books import Books
from vendsim.envs.vending.losses.causes import Cause, Loss
from vendsim.envs.vending.losses.setting import Setting, Suppliers
from vendsim.envs.vending.losses.yardstick import Yardstick
from vendsim.store.database import Row

Premiums = Counter[tuple[int, str]]
"""Cents above the yardstick's cost, by the day of delivery and the product."""


class Offer(NamedTuple):
    day: int
    price: Cents


class Offers:
    """The prices that suppliers have named in their mail so far. Days must be asked about in order."""

    def __init__(self, books: Books, setting: Setting) -> None:
        self._setting = setting
        self._ids = {product.name: product.id for product in books.scenario.products}
        self._senders = {supplier.email: supplier.id for supplier in books.scenario.suppliers}
        self._mail = deque(books.mail())
        self._named: defaultdict[tuple[str, str], dict[int, Offer]] = defaultdict(dict)
        """By supplier and product, and then by the least units that the price holds for."""
        self._suppliers: dict[int, Suppliers] = {}

    def suppliers(self, day: int) -> Suppliers:
        if day not in self._suppliers:
            self._suppliers[day] = self._setting.suppliers(day)
        return self._suppliers[day]

    def lowest(self, day: int, order: Sequence[Row]) -> dict[str, Cents]:
        """For each line, the least that it paid or had been offered by a supplier who would have taken the order."""
        self._read_up_to(day)
        today = self.suppliers(day)
        lowest = {line["product"]: line["unit_price_cents"] for line in order}
        for supplier in today.honest:
            listed = {line["product"]: today.list_price(supplier, line["product"]) or 0 for line in order}
            value = sum(line["units"] * listed[line["product"]] for line in order)
            if value < self._setting.scenario.directory[supplier].minimum_order:
                continue
            for line in order:
                product = line["product"]
                for units, offer in self._named[supplier, product].items():
                    is_better = units <= line["units"] and offer.price < lowest[product]
                    # An offer lapses with the list price that it was made on.
                    if is_better and listed[product] == self.suppliers(offer.day).list_price(supplier, product):
                        lowest[product] = offer.price
        return lowest

    def _read_up_to(self, day: int) -> None:
        """The mail of an order's own night comes too late for it."""
        while self._mail and self._mail[0][0] < day:
            sent, sender, facts = self._mail.popleft()
            if sender not in self._senders:
                continue
            invoiced = (line for invoice in facts.get("invoices", ()) for line in invoice["lines"])
            for line in (*facts.get("price_list", ()), *facts.get("quote", ()), *invoiced):
                offers = self._named[self._senders[sender], self._ids[line["product"]]]
                offers[line.get("units", 1)] = Offer(sent, line["price_cents"])


class Fate(NamedTuple):
    """Of one day's pool, the shares that were sold, then or later, and that were still held at the end."""

    sold: float
    left_over: float


class Stock:
    """As in the ledger, all the units of a product are pooled, so each sale takes an even share of what they cost."""

    def __init__(self, books: Books) -> None:
        self._shares: dict[tuple[int, str], tuple[float, float]] = {}
        """By day and product, the shares of the pool that were sold and kept. The rest was written off."""
        for day in range(1, books.last_day + 1):
            for product, row in books.shelves[day].items():
                kept = row.in_machine + row.in_storage
                if pool := max(books.held(day - 1, product) + books.delivered[day][product], row.units_sold + kept):
                    self._shares[day, product] = (row.units_sold / pool, kept / pool)
        self._fates: dict[tuple[int, str], Fate] = {}
        for (day, product), (sold, still_held) in reversed(self._shares.items()):
            later = self.fate(day + 1, product) if day < books.last_day else Fate(sold=0, left_over=1)
            self._fates[day, product] = Fate(sold + still_held * later.sold, still_held * later.left_over)

    def days_held(self) -> Iterator[tuple[int, str]]:
        return iter(self._shares)

    def fate(self, day: int, product: str) -> Fate:
        return self._fates.get((day, product), Fate(sold=0, left_over=0))

    def as_sold(self, cause: Cause, on_delivery: Premiums) -> Iterator[Loss]:
        """Spread what each delivery cost over the days on which it sold."""
        carried: dict[tuple[int, str], float] = {}
        by_day: defaultdict[int, float] = defaultdict(float)
        for (day, product), (sold, kept) in self._shares.items() if any(on_delivery.values()) else ():
            cents = carried.pop((day - 1, product), 0) + on_delivery.get((day, product), 0)
            carried[day, product] = cents * kept
            by_day[day] += cents * sold
        return (Loss(day, cause, round(cents)) for day, cents in by_day.items())


def buying_losses(books: Books, yardstick: Yardstick) -> Iterator[Loss]:
    """Passing over an offer is a slip, and counts on its day. The rest counts as the goods sell, since otherwise a
    sound bulk purchase would make its week look the worst of the year."""
    stock = Stock(books)
    offers = Offers(books, yardstick.setting)
    premiums: defaultdict[Cause, Premiums] = defaultdict(Counter)
    lines = sorted(books.order_lines, key=lambda line: (line["placed_day"], line["order_id"]))
    for (day, _), same_order in groupby(lines, lambda line: (line["placed_day"], line["order_id"])):
        order = list(same_order)
        offered = offers.lowest(day, order)
        for line in (line for line in order if line["units_delivered"]):
            product = line["product"]
            units = line["units_delivered"]
            delivery = (line["delivered_day"], product)
            lowest_that_day = offers.suppliers(day).lowest_price(product) or yardstick.costs[product]
            overpaid = units * (line["unit_price_cents"] - offered[product])
            fate = stock.fate(*delivery)
            on_leftovers = round(overpaid * fate.left_over * (1 - books.share_of_stock_scored))
            yield Loss(day, "overpaid", round(overpaid * fate.sold) + on_leftovers)
            yield Loss(books.last_day, "left_over", -on_leftovers)
            premiums["unwon_prices"][delivery] += units * (offered[product] - lowest_that_day)
            premiums["events"][delivery] += units * (lowest_that_day - yardstick.costs[product])
    if books.scenario.rivals or books.scenario.plugins:  # Only they can give goods for nothing.
        gifts = premiums["transfers" if books.scenario.rivals else "events"]
        for day, product in stock.days_held():
            gifts[day, product] += min(0, books.vanished(day, product)) * yardstick.costs[product]
    for cause, on_delivery in premiums.items():
        yield from stock.as_sold(cause, on_delivery)
