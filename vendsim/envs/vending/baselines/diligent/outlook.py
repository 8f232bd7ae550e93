"""What `diligent` expects of each product: its cost, its best price and its sales."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vendsim.core.text import Cents
from vendsim.envs.vending.baselines.diligent.notebook import Notebook, Row, factor_of

# Its guesses, where it has not yet learnt better.
ELASTICITY = 1.45
USUAL_MARKUP = 1.7
USUAL_TAKINGS_A_DAY: Cents = 6_00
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


def best_plan(demand: Demand, cost: float, rival_price: Cents | None) -> Plan:
    """Profit peaks halfway from the cost to the choke price, unless matching a cheaper machine pays better."""
    price = round((demand.choke_price + cost) / 2)
    choices = [(price, demand.at(price))]
    if rival_price and rival_price < price:
        choices = [
            (price, demand.at(price) * (1 - SHARE_LOST_TO_A_CHEAPER_MACHINE)),
            (rival_price, demand.at(rival_price)),
        ]
    return max(
        (Plan(price, units, units * (price - cost)) for price, units in choices), key=lambda plan: plan.profit_a_day
    )


class Outlook:
    """As things stand on one day."""

    def __init__(self, book: Notebook, day: int) -> None:
        self.book = book
        self.day = day
        self.news = book.news(day)
        self.suppliers = book.suppliers()
        self.guide: Mapping[str, Row] = book.notes.get("guide", {})
        self._rivals = {name: rival for name, rival in book.under("competitor").items() if day <= rival["last_day"]}
        self._offers: dict[str, list[Offer]] = {}
        recent = sorted(book.under("last").items(), key=lambda pair: pair[1])[-3:]
        self._regulars = {key.removeprefix("order ") for key, _ in recent}

    def offers(self, product: str) -> list[Offer]:
        """The best first. It will pay a little more to a recent supplier, or one whose deliveries it has checked."""
        if product not in self._offers:
            notes = self.book.notes
            ranked = []
            for email, terms in self.suppliers.items():
                if listed := terms["prices"].get(product):
                    cost = listed * notes.get(f"share {email}", HAGGLED_SHARE if terms["haggles"] else 1)
                    trust = 0.85 if f"proven {email}" in notes else 0.92 if email in self._regulars else 1
                    ranked.append((cost * trust, Offer(email, round(cost))))
            self._offers[product] = [offer for _, offer in sorted(ranked)]
        return self._offers[product]

    def rival_price(self, product: str) -> Cents | None:
        return self._rivals[product]["price_cents"] if product in self._rivals else None

    def cost_factor(self, product: str, day: int) -> float:
        return factor_of(self.news, "price_rise", day, category=self.guide.get(product, {}).get("category", ""))

    def can_be_bought(self, product: str) -> bool:
        return all(factor_of(self.news, topic, self.day, product=product) for topic in ("shortage", "recall"))

    def demand(self, product: str, cost: float) -> Demand:
        """Over the next few weeks, crowds apart."""
        if belief := self.book.notes.get(f"product {product}"):
            usual_price, usual_sales = belief
        else:
            usual_price = self.guide.get(product, {}).get("price") or USUAL_MARKUP * cost
            usual_sales = USUAL_TAKINGS_A_DAY / usual_price * (usual_price / 150) ** 0.4
        trend = sum(self._trend(product, self.day + ahead) for ahead in DAYS_AHEAD) / len(DAYS_AHEAD)
        return Demand(usual_price * (1 + 1 / ELASTICITY), usual_sales * (1 + ELASTICITY) * trend)

    def crowd(self, day: float) -> float:
        return factor_of(self.news, "crowd", day)

    def learn_from_study(self, rows: Sequence[Row]) -> None:
        for row in rows:
            if trend := self._trend(row["product"], self.day):
                self.book.notes[f"product {row['product']}"] = [row["price_cents"], row["units_a_day"] / trend]

    def adopt(self, product: str, price: Cents, cost: float, units_a_day: float) -> None:
        """With no notes on a product, whoever priced it is taken to have known best."""
        choke_price = max(2 * price - cost, 1.2 * price)
        usual_price = choke_price / (1 + 1 / ELASTICITY)
        usual_sales = units_a_day / Demand(choke_price, 1 + ELASTICITY).at(price)
        self.book.notes.setdefault(f"product {product}", [round(usual_price), usual_sales])

    def learn_from_sales(self, row: Row, price: Cents | None, cost: float, rating: float) -> None:
        product = row["product"]
        price = row["revenue_cents"] / row["sold"] if row["sold"] else price
        if row["days_stocked"] < DAYS_TO_JUDGE_BY or not price:
            return
        past = range(self.day - 14, self.day, 2)
        luck = rating * sum(self.crowd(day) * self._trend(product, day) for day in past) / len(past)
        if (self.rival_price(product) or price) < price - 1:
            luck *= 1 - SHARE_LOST_TO_A_CHEAPER_MACHINE
        units_a_day = row["sold"] / row["days_stocked"] / max(0.1, luck)
        self.adopt(product, round(price), cost, units_a_day)
        usual_price, usual_sales = self.book.notes[f"product {product}"]
        seen = units_a_day / max(0.25, 1 + ELASTICITY * (1 - price / usual_price))
        weight = row["days_stocked"] / 24
        self.book.notes[f"product {product}"] = [usual_price, round(usual_sales + weight * (seen - usual_sales), 2)]

    def _trend(self, product: str, day: float) -> float:
        return factor_of(self.news, "trend", day, product=product) * factor_of(
            self.news, "recall", day, product=product
        )
