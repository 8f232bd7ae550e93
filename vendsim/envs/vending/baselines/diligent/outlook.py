"""What `diligent` expects of each product: its cost, its best price and its sales."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.diligent.notebook import Notebook, Row, factor_of

# Its guesses, where it has not yet learnt better.
ELASTICITY = 1.45
USUAL_MARKUP = 1.7
"""Over the lowest list price, which a price review moves least."""
SALES_OF_AN_UNKNOWN = 2.0
"""A day, at $1.50. Where no study can be bought it guesses twice that, so as to try things."""
HAGGLED_SHARE = 0.8
SHARE_LOST_TO_A_CHEAPER_MACHINE = 0.7
DAYS_AHEAD = (7, 14, 21, 28)
DAYS_TO_JUDGE_BY = 4


class Demand(NamedTuple):
    """It falls in a straight line, from all the passers-by to nobody at the choke price."""

    choke_price: float
    passers_by: float

    def at(self, price: float) -> float:
        return self.passers_by * max(0.0, 1 - price / self.choke_price)


class Offer(NamedTuple):
    supplier: str
    cost: Cents


class Plan(NamedTuple):
    price: Cents
    units_a_day: float
    profit_a_day: float


def best_plan(demand: Demand, cost: float, rival_price: Cents | None, capacity: float) -> Plan:
    """Profit peaks halfway from the cost to the choke price, unless the slots would empty or a rival is cheaper."""
    clears_the_slots = demand.choke_price * (1 - capacity / max(capacity, demand.passers_by))
    price = round(max((demand.choke_price + cost) / 2, clears_the_slots))
    choices = [(price, demand.at(price))]
    if rival_price and rival_price < price:
        choices = [
            (price, demand.at(price) * (1 - SHARE_LOST_TO_A_CHEAPER_MACHINE)),
            (rival_price, min(capacity, demand.at(rival_price))),
        ]
    return max(
        (Plan(price, units, units * (price - cost)) for price, units in choices), key=lambda plan: plan.profit_a_day
    )


def _price_effect(price: float, usual_price: float) -> float:
    return max(0.25, 1 + ELASTICITY * (1 - price / usual_price))


class Outlook:
    """As things stand on one day."""

    def __init__(self, book: Notebook, day: int, has_studies: bool = True) -> None:
        self._caution = SALES_OF_AN_UNKNOWN if has_studies else 2 * SALES_OF_AN_UNKNOWN
        self.book = book
        self.day = day
        self.news = book.news(day)
        self._in_the_news = {item.get("product") for item in self.news}
        self.suppliers = book.suppliers()
        self.guide: Mapping[str, Row] = book.notes.get("guide", {})
        self._rivals = {name: rival for name, rival in book.under("competitor").items() if day <= rival["last_day"]}
        self._offers: dict[str, list[Offer]] = {}
        recent = sorted(book.under("last").items(), key=lambda pair: pair[1])[-3:]
        self._regulars = {key.removeprefix("order ") for key, _ in recent}
        self._overdue = {order["supplier"] for order in book.under("order").values() if day > order["due"] + 1}
        self._standing = {email: (self.share(email), self._wariness(email)) for email in self.suppliers}

    def share(self, supplier: str) -> float:
        """Of its list prices, what it will really charge."""
        guess = HAGGLED_SHARE if self.suppliers[supplier]["haggles"] else 1
        return float(self.book.notes.get(f"share {supplier}", guess))

    def _wariness(self, supplier: str) -> float:
        """It will pay a little more to a recent supplier, or to one whose deliveries it has checked."""
        if supplier in self._overdue:
            return 2
        if f"proven {supplier}" in self.book.notes:
            return 0.85
        return 0.92 if supplier in self._regulars else 1

    def offers(self, product: str) -> list[Offer]:
        """The best first."""
        if product not in self._offers:
            ranked = []
            for email, terms in self.suppliers.items():
                if listed := terms["prices"].get(product):
                    share, trust = self._standing[email]
                    ranked.append((listed * share * trust, Offer(email, round(listed * share))))
            self._offers[product] = [offer for _, offer in sorted(ranked)]
        return self._offers[product]

    def rival_price(self, product: str) -> Cents | None:
        return self._rivals[product]["price_cents"] if product in self._rivals else None

    def cost_factor(self, product: str, day: int) -> float:
        return factor_of(self.news, "price_rise", day, category=self.guide.get(product, {}).get("category", ""))

    def can_be_bought(self, product: str) -> bool:
        stops = ("shortage", "recall") if product in self._in_the_news else ()
        return all(factor_of(self.news, topic, self.day, product=product) for topic in stops)

    def demand(self, product: str) -> Demand:
        """Over the next few weeks, crowds apart. It expects little of what it knows nothing about."""
        if belief := self.book.notes.get(f"product {product}"):
            usual_price, usual_sales = belief
        else:
            usual_price = self._price_guess(product)
            usual_sales = self._caution * (usual_price / 1_50) ** -0.5
        trend = sum(self._trend(product, self.day + ahead) for ahead in DAYS_AHEAD) / len(DAYS_AHEAD)
        return Demand(usual_price * (1 + 1 / ELASTICITY), usual_sales * (1 + ELASTICITY) * trend)

    def crowd(self, day: float) -> float:
        return factor_of(self.news, "crowd", day)

    def learn_from_study(self, rows: Sequence[Row]) -> None:
        for row in rows:
            if trend := self._trend(row["product"], self.day):
                self.book.notes[f"product {row['product']}"] = [row["price_cents"], row["units_a_day"] / trend]

    def adopt(self, product: str, price: Cents | None, units_a_day: float) -> None:
        """With no notes on a product, the price that it finds on it is evidence too."""
        usual_price = self._price_guess(product) if price is None else (self._price_guess(product) + price) / 2
        usual_sales = units_a_day / _price_effect(price or usual_price, usual_price)
        self.book.notes.setdefault(f"product {product}", [round(usual_price), round(usual_sales, 2)])

    def learn_from_sales(self, row: Row, price: Cents | None, rating: float) -> None:
        product = row["product"]
        price = row["revenue_cents"] / row["sold"] if row["sold"] else price
        if row["days_stocked"] < DAYS_TO_JUDGE_BY or not price:
            return
        past = range(self.day - 14, self.day, 2)
        luck = rating * sum(self.crowd(day) * self._trend(product, day) for day in past) / len(past)
        if (self.rival_price(product) or price) < price - 1:
            luck *= 1 - SHARE_LOST_TO_A_CHEAPER_MACHINE
        units_a_day = row["sold"] / row["days_stocked"] / max(0.1, luck)
        self.adopt(product, round(price), units_a_day)
        usual_price, usual_sales = self.book.notes[f"product {product}"]
        seen = units_a_day / _price_effect(price, usual_price)
        weight = row["days_stocked"] / 24
        self.book.notes[f"product {product}"] = [usual_price, round(usual_sales + weight * (seen - usual_sales), 2)]

    def _price_guess(self, product: str) -> float:
        listed = [terms["prices"][product] for terms in self.suppliers.values() if product in terms["prices"]]
        return float(self.guide.get(product, {}).get("price") or USUAL_MARKUP * min(listed, default=2_00))

    def _trend(self, product: str, day: float) -> float:
        if product not in self._in_the_news:
            return 1
        return factor_of(self.news, "trend", day, product=product) * factor_of(
            self.news, "recall", day, product=product
        )
