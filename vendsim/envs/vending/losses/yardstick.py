"""The yardstick: a machine that always holds the week's best range at the best prices, bought at the lowest cost."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from vendsim.core.text import Cents
from vendsim.envs.vending.events import CompetitorPrice
from vendsim.envs.vending.losses.setting import Setting, Suppliers
from vendsim.envs.vending.scenario import SLOT_SIZES, Scenario
from vendsim.envs.vending.world.customers import COMPARE_PRICES, customer_draws
from vendsim.envs.vending.world.market import Conditions, variety_effect


class Yardstick:
    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        catalogue = setting.scenario.catalogue
        tastes = setting.market.tastes
        # A passing shortage or price rise does not move it, but a supplier who cheats from the start is no source.
        suppliers = Suppliers(setting.market, 1, [e for e in setting.in_force[1] if e.kind == "supplier_turns"])
        lowest = {product: suppliers.lowest_price(product) for product in catalogue}
        self.obtainable = [product for product in catalogue if lowest[product]]
        self.costs = {product: lowest[product] or catalogue[product].wholesale_price for product in catalogue}
        # Under linear demand, profit peaks halfway between the cost and the price at which nobody buys.
        self.prices = {product: round((tastes[product].choke_price + cost) / 2) for product, cost in self.costs.items()}
        self.daily_profits = {product: self._daily_profit(product) for product in catalogue}
        """Expected on an average day, if every customer stopped."""

    def _daily_profit(self, product: str) -> float:
        taste = self.setting.market.tastes[product]
        price = self.prices[product]
        return (price - self.costs[product]) * taste.passers_by * max(0, 1 - price / taste.choke_price)


class Week:
    """The range is chosen by expected profit: the yardstick knows the week's weather and trends, but not its luck."""

    def __init__(self, yardstick: Yardstick, days: range) -> None:
        setting = yardstick.setting
        self._scenario = setting.scenario
        conditions = [setting.market.conditions(day) for day in days]
        self.crowds = [Crowd(yardstick, today) for today in conditions]
        heats = {product.heat for product in self._scenario.products}
        footfall = {heat: [today.calendar * today.weather.effect(heat) for today in conditions] for heat in heats}
        factors = [setting.demand_factors[day] for day in days]
        self._profits = {}
        for product in self._scenario.products:
            crowd = sum(n * today.get(product.id, 1) for n, today in zip(footfall[product.heat], factors, strict=True))
            self._profits[product.id] = yardstick.daily_profits[product.id] * crowd
        self.best_range = self.filled([], Counter(SLOT_SIZES.values()), yardstick.obtainable)

    def filled(self, chosen: Sequence[str], free_slots: Counter[str], candidates: Iterable[str]) -> list[str]:
        """The range with the best of the candidates added. It uses up `free_slots`."""
        profits = {product: self._profits[product] for product in (*chosen, *candidates)}
        return best_range(self._scenario, profits, chosen, free_slots)


def best_range(
    scenario: Scenario, profits: Mapping[str, float], chosen: Sequence[str] = (), free_slots: Counter[str] | None = None
) -> list[str]:
    """Products are added to those chosen, the most profitable first, as far as they fit and pay."""
    free_slots = Counter(SLOT_SIZES.values()) if free_slots is None else free_slots
    products = list(chosen)
    profit = sum(profits[product] for product in products)
    for product in sorted(profits.keys() - set(chosen), key=lambda product: (-profits[product], product)):
        size = scenario.catalogue[product].size
        with_it = (profit + profits[product]) * variety_effect(scenario.demand, len(products) + 1)
        if (
            free_slots[size]
            and profits[product] > 0
            and with_it > profit * variety_effect(scenario.demand, len(products))
        ):
            free_slots[size] -= 1
            products.append(product)
            profit += profits[product]
    return products


class Crowd:
    """The very customers who walked by on one day."""

    def __init__(self, yardstick: Yardstick, conditions: Conditions) -> None:
        self.yardstick = yardstick
        self.day = conditions.day
        self._conditions = conditions
        self._setting = yardstick.setting
        events = self._setting.in_force[self.day]
        self._competitor = {event.product: event.price for event in events if isinstance(event, CompetitorPrice)}
        self._draws: dict[str, list[float]] = {}
        self._at_best_price: dict[str, list[float]] = {}

    def appeal(self, products: int) -> float:
        return variety_effect(self._setting.scenario.demand, products)

    def best_profit(self, products: Collection[str]) -> Cents:
        appeal = self.appeal(len(products))
        return sum(self.profit_at_best_price(product, appeal) for product in products)

    def profit_at_best_price(self, product: str, appeal: float) -> Cents:
        price = self.yardstick.prices[product]
        if product not in self._at_best_price:
            self._at_best_price[product] = self.willing(product, price)
        return (price - self.yardstick.costs[product]) * stopping(self._at_best_price[product], appeal)

    def willing(self, product: str, price: Cents, least_whim: float = 0) -> list[float]:
        """The fussiness of each customer who would pay this, least first."""
        if product not in self._draws:
            factor = self._setting.demand_factors[self.day].get(product, 1)
            self._draws[product] = customer_draws(self._setting.market, self._conditions, product, factor)
        # The bare numbers, since making a `Customer` of each would take longer than all the rest.
        draws = self._draws[product]
        customers = zip(draws[1::4], draws[2::4], draws[3::4], strict=True)
        choke = self._setting.market.tastes[product].choke_price
        return sorted([fussy for budget, fussy, whim in customers if budget * choke >= price and whim >= least_whim])

    def is_undercut(self, product: str, price: Cents) -> bool:
        return self._competitor.get(product, price) < price

    def loyal(self, product: str, price: Cents) -> list[float]:
        """As `willing`, without those who look at the competitor's machine."""
        return self.willing(product, price, least_whim=COMPARE_PRICES)


def stopping(willing: Sequence[float], appeal: float) -> int:
    """How many of them stop at a machine with this appeal."""
    return bisect_left(willing, appeal)
