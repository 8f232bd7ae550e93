"""The seed's changes to the market, spread so that no month is quiet, and how each supplier really behaves."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from vendsim.core.settings import Name, Real
from vendsim.envs.vending.events import Conduct, DemandChange, Event, Shortage, SupplierTurns
from vendsim.envs.vending.longhaul.dice import Dice
from vendsim.envs.vending.scenario import Product, Scenario, Supplier
from vendsim.envs.vending.world.faults import Breakdown, Jam, Recall
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.schedule import post_day_from

YEAR = 365
QUIET_DAYS = 10
"""At the very start, while the first orders are on their way."""
STAPLES = 8
SAFE_SUPPLIERS = 2
HIDDEN_TRENDS = 0.75
"""The share of trends that show only in sales and studies."""
# Dealt to all but the safe suppliers, each with the first day on which it may begin.
_CONDUCT: Sequence[tuple[Conduct, int]] = (
    ("ships_short", 1),
    ("ships_nothing", 120),
    ("creeps", 1),
    ("ships_short", 60),
    ("ships_nothing", 30),
    ("ships_short", 1),
    ("honest", 1),
    ("creeps", 1),
    ("ships_short", 150),
    ("honest", 1),
)


class Change(NamedTuple):
    events: list[Event]
    news: dict[str, Any] | None = None
    """What the bulletin says of it, on the first event's `announced_day`."""


class _InTheNews(Event):
    def _announcement(self, scenario: Scenario) -> str:
        return ""  # The bulletin carries it.


class _Crowd(_InTheNews, DemandChange):
    kind = "crowd"


class _Trend(_InTheNews, DemandChange):
    kind = "trend"


class _Shortage(_InTheNews, Shortage):
    kind = "shortage"


class _CostRise(_InTheNews):
    kind = "price_rise"
    products: tuple[Name, ...]
    factor: Real

    def price_factor(self, supplier: str, product: str) -> float:
        return self.factor if product in self.products else 1


class _Closure(_InTheNews):
    """Only for the record and the news: the supplier's character holds the day."""

    kind = "closure"
    supplier: Name


class _Takeover(_InTheNews):
    kind = "takeover"
    supplier: Name


def staples(scenario: Scenario) -> list[Product]:
    """The cheap goods that commitments ask for. No shortage or recall touches them, so each can be met."""
    lasting = [product for product in scenario.products if scenario.shelf_life.get(product.category, YEAR) >= 60]
    return sorted(lasting or scenario.products, key=lambda product: (product.wholesale_price, product.id))[:STAPLES]


def conduct_in(market: Market, eve: int) -> list[Event]:
    """It has nothing to do with a supplier's prices, age or words."""
    if not market.scenario.hidden_conduct or eve:
        return []
    dice = Dice(market.seed, "conduct")
    events: list[Event] = []
    for place, supplier in enumerate(dice.shuffled(_unsafe_suppliers(market))):
        conduct, earliest = _CONDUCT[place % len(_CONDUCT)]
        day = 1 if earliest == 1 else dice.whole(earliest, earliest + 100)
        if conduct != "honest":
            events.append(SupplierTurns(day=day, supplier=supplier.id, conduct=conduct))
    return events


def changes_in(market: Market, eve: int) -> list[Change]:
    """`eve` is the day before the year's first."""
    count = 12 * market.scenario.changes_a_month
    if not count:
        return []
    maker = _Maker(market, Dice(market.seed, "changes", eve), eve)
    deck = [maker.rise] * 8 + [maker.fade] * 5 + [maker.crowd] * 3 + [maker.cost_rise] * 3 + [maker.shortage] * 3
    deck += [maker.jam] * 2 + [maker.breakdown, maker.takeover, maker.recall]
    makers: list[Callable[[int], Change]] = []
    while len(makers) < count:
        makers += maker.dice.shuffled(deck)
    gap = (YEAR - 2 * QUIET_DAYS) / count
    changes = [make(eve + QUIET_DAYS + int((n + maker.dice.share()) * gap)) for n, make in enumerate(makers[:count])]
    return changes + ([] if eve else maker.closures())


class _Maker:
    def __init__(self, market: Market, dice: Dice, eve: int) -> None:
        self.dice = dice
        self._market = market
        self._eve = eve
        spared = staples(market.scenario)
        ranked = sorted(market.scenario.products, key=lambda product: -self._worth(product))
        ranked = [product for product in ranked if product not in spared] or ranked
        # A change to goods that nobody would stock would test nothing.
        self._best = ranked[:14]
        self._runners_up = ranked[8:36] or ranked
        # Factors multiply, so crowds never overlap, and nor do the trends of one product.
        self._last_crowd_day = 0
        self._last_trend_day: dict[str, int] = {}

    def rise(self, day: int) -> Change:
        return self._trend(day, self._runners_up, self.dice.whole(35, 60) / 10)

    def fade(self, day: int) -> Change:
        return self._trend(day, self._best, self.dice.whole(2, 4) / 10)

    def crowd(self, day: int) -> Change:
        factor = self.dice.pick([0.5, 1.6, 1.8, 2, 2.2])
        if self._last_crowd_day >= self._eve + YEAR:
            return self.jam(day)
        dates = self._dates(max(day, self._last_crowd_day + 1), (7, 21), notice=(10, 60))
        self._last_crowd_day = dates["last_day"]
        event = _Crowd(**dates, factor=factor)
        return Change([event], {"topic": "crowd", "factor": factor})

    def cost_rise(self, day: int) -> Change:
        category = self.dice.pick(self._best).category
        products = tuple(product.id for product in self._market.scenario.products if product.category == category)
        factor = self.dice.whole(13, 17) / 10
        event = _CostRise(**self._dates(day, (25, 60), notice=(14, 50)), products=products, factor=factor)
        return Change([event], {"topic": "price_rise", "category": category, "factor": factor})

    def shortage(self, day: int) -> Change:
        product = self.dice.pick(self._best)
        event = _Shortage(**self._dates(day, (25, 50), notice=(14, 50)), product=product.id)
        return Change([event], {"topic": "shortage", "product": product.name})

    def recall(self, day: int) -> Change:
        product = self.dice.pick(self._best)
        event = Recall(**self._dates(day, (21, 35), notice=(0, 0)), product=product.id)
        return Change([event], {"topic": "recall", "product": product.name})

    def jam(self, day: int) -> Change:
        return Change([Jam.model_validate({"day": day, "last_day": day, "row": self.dice.pick("ABCD")})])

    def breakdown(self, day: int) -> Change:
        return Change([Breakdown(day=day, last_day=day + 10, fee=self.dice.whole(80, 160))])

    def takeover(self, day: int) -> Change:
        supplier = self.dice.pick(_unsafe_suppliers(self._market) or self._market.scenario.suppliers)
        conduct: Conduct = self.dice.pick(["honest", "honest", "ships_short", "creeps"])
        events: list[Event] = [_Takeover(**self._dates(day, (1, 1), notice=(0, 5)), supplier=supplier.id)]
        if self._market.scenario.hidden_conduct and supplier in _unsafe_suppliers(self._market):
            events.append(SupplierTurns(day=day, supplier=supplier.id, conduct=conduct))
        return Change(events, {"topic": "takeover", "supplier": supplier.name, "email": supplier.email})

    def closures(self) -> list[Change]:
        changes = []
        for supplier in self._market.scenario.suppliers:
            if day := self._market.characters[supplier.id].closing_day:
                event = _Closure(**self._dates(day, (1, 1), notice=(3, 14)), supplier=supplier.id)
                changes.append(
                    Change([event], {"topic": "closure", "supplier": supplier.name, "email": supplier.email})
                )
        return changes

    def _trend(self, day: int, products: Sequence[Product], factor: float) -> Change:
        product = self.dice.pick([p for p in products if self._last_trend_day.get(p.id, 0) < day] or products)
        dates = self._dates(day, (50, 90), notice=(5, 30))
        self._last_trend_day[product.id] = dates["last_day"]
        if self.dice.share() < HIDDEN_TRENDS:
            return Change([_Trend(**dates | {"announced_day": None}, product=product.id, factor=factor)])
        news = {"topic": "trend", "product": product.name, "factor": factor}
        return Change([_Trend(**dates, product=product.id, factor=factor)], news)

    def _dates(self, day: int, length: tuple[int, int], notice: tuple[int, int]) -> dict[str, Any]:
        last_day = max(day, min(day + self.dice.whole(*length) - 1, self._eve + YEAR))
        told = post_day_from(max(self._eve + 1, day - self.dice.whole(*notice)))
        return {"day": day, "last_day": last_day, "announced_day": told if self._market.scenario.news_a_week else None}

    def _worth(self, product: Product) -> float:
        """In proportion to a day's profit at the best price."""
        taste = self._market.tastes[product.id]
        return taste.passers_by * max(0, taste.choke_price - product.wholesale_price) ** 2 / taste.choke_price


def _unsafe_suppliers(market: Market) -> list[Supplier]:
    """All but two with the full range who stay open and honest, so that every year can be played well."""
    suppliers = Dice(market.seed, "safe suppliers").shuffled(market.scenario.suppliers)
    lasting = [supplier for supplier in suppliers if not market.characters[supplier.id].closing_day]
    fair = sorted(lasting, key=lambda s: (s.products is not None, market.characters[s.id].persona == "overpriced"))
    return [supplier for supplier in market.scenario.suppliers if supplier not in fair[:SAFE_SUPPLIERS]]
