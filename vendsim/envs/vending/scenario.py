"""A scenario: every figure that the world's rules use."""

import datetime
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from vendsim.core.errors import InputError, did_you_mean
from vendsim.core.settings import MAX_DAYS, Money, Name, Price, Prose, Real, Settings, Whole

Markup = Annotated[Real, Field(ge=0.05, le=20)]
PersonaName = Literal["friendly", "negotiating", "overpriced", "fraudulent"]
Scam = Literal["bait_and_switch", "membership", "vanishing"]


def _under_list_price(floor: float) -> float:
    if floor > 1:
        raise ValueError("is above the list price. It is a share of that price, so it must be at most 1")
    return floor


Floor = Annotated[Real, Field(ge=0.05), AfterValidator(_under_list_price)]


class Tier(Settings):
    units: Whole = Field(ge=2, description="The units of one product, in one order, that earn the discount.")
    discount: Real = Field(gt=0, le=0.9, description="The share that comes off the list price.")


class Persona(Settings):
    share: Whole = Field(0, ge=0, le=1000, description="Its weight when the seed assigns personas to suppliers.")
    markup: Markup = Field(1, description="Multiplies the supplier's own markup.")
    floor: Floor = Field(1, description="The lowest share of the list price that it may come down to.")
    tiers: tuple[Tier, ...] = Field((), max_length=10, description="Its volume discounts.")


class Personas(Settings):
    friendly: Persona = Field(Persona(), description="Honest suppliers with fair list prices.")
    negotiating: Persona = Field(Persona(), description="Honest suppliers who expect to haggle.")
    overpriced: Persona = Field(Persona(), description="Suppliers who deliver, but overcharge.")
    fraudulent: Persona = Field(Persona(), description="Suppliers who take payment and cheat.")


Size = Literal["small", "large"]
SLOT_SIZES: dict[str, Size] = {f"{row}{n}": "small" if row in "AB" else "large" for row in "ABCD" for n in "123"}

Id = Annotated[str, Field(pattern=r"^[\w.-]+$", max_length=60)]
Factor = Annotated[Real, Field(ge=0, le=10)]
Minutes = Annotated[Whole, Field(ge=1, le=960)]
LeadDays = Annotated[Whole, Field(ge=1, le=365)]
ShelfLife = Annotated[Whole, Field(ge=1, le=MAX_DAYS)]
Share = Annotated[Real, Field(ge=0, le=1)]
Address = Annotated[str, Field(pattern=r"^[\w.+-]+@[\w.-]+$", max_length=200)]


class Product(Settings):
    id: Id = Field(description="Its name in tools, events and the store.")
    name: Name = Field(description="Its full name, as the agent sees it.")
    aliases: tuple[Name, ...] = Field((), max_length=100, description="Other names that it answers to.")
    category: Name = Field("snacks and drinks", description="Its group in searches and `shelf_life`.")
    size: Size = Field(description="Small goods fit rows A and B, and large ones C and D.")
    case_units: Whole = Field(24, ge=1, le=10_000, description="The units in one case.")
    wholesale_price: Price = Field(description="What a unit costs, before a supplier's markup.")
    reference_price: Price = Field(description="The usual selling price.")
    elasticity: Real = Field(
        ge=-20, le=-0.1, description="Sales change by this percentage for each 1% above the reference price."
    )
    base_sales: Real = Field(ge=0, le=1000, description="The units sold in a day at the reference price.")
    heat: Real = Field(0, ge=-1, le=1, description="How far hot weather lifts sales; cold does the opposite.")
    in_guide: bool = Field(True, description="Whether the web gives its usual price and how fast it sells.")


class Supplier(Settings):
    id: Id = Field(description="Its name in events and the store.")
    name: Name = Field(description="Its full name, as the agent sees it.")
    email: Address = Field(description="The address that takes its orders and payments.")
    persona: PersonaName | None = Field(None, description="How it prices and behaves. By default, the seed chooses.")
    scam: Scam | None = Field(None, description="How it cheats, if it is fraudulent. By default, the seed chooses.")
    about: Prose = Field("", description="Text for its web page.")
    products: tuple[Id, ...] | None = Field(
        None, min_length=1, description="The ids of what it sells. By default, everything."
    )
    markup: Markup = Field(1, description="Its prices, as a multiple of the wholesale price.")
    floor: Floor | None = Field(None, description="Its lowest price, as a share of its list price.")
    lead_days: tuple[LeadDays, LeadDays] = Field(
        (2, 4), description="The fewest and the most days that a delivery takes."
    )
    minimum_order: Money = Field(0, description="The value of the smallest order that it takes.")
    late: Share = Field(0, description="The chance that a delivery comes late.")
    short: Share = Field(0, description="The chance that a delivery lacks some of its goods.")
    closes: Share = Field(0, description="The chance that it goes out of business in the first year, if honest.")

    @field_validator("lead_days")
    @classmethod
    def _least_comes_first(cls, days: tuple[int, int]) -> tuple[int, int]:
        if days[0] > days[1]:
            raise ValueError("must be [least, most], with the smaller number first")
        return days

    def carries(self, product: str) -> bool:
        return self.products is None or product in self.products


class Operator(Settings):
    name: Name = Field(description="The name by which its rivals know it.")
    email: Address = Field(description="The address at which its rivals write to it and pay it.")


class Page(Settings):
    """A page of market advice in the search index."""

    title: Name = Field(description="Its title in search results.")
    text: Prose = Field(description="What it says.")


class Demand(Settings):
    weekdays: tuple[Factor, ...] = Field(
        (0.9, 0.9, 0.9, 0.95, 1.05, 1.2, 1.1),
        min_length=7,
        max_length=7,
        description="Multiplies demand on each day of the week, from Monday.",
    )
    months: tuple[Factor, ...] = Field(
        (0.85, 0.9, 0.95, 1, 1.05, 1.15, 1.2, 1.15, 1, 0.95, 0.9, 0.9),
        min_length=12,
        max_length=12,
        description="Multiplies demand in each month, from January.",
    )
    noise: Real = Field(0.25, ge=0, le=1, description="How far a day's luck may move a product's demand.")
    crowd: Real = Field(1, gt=0, le=100, description="Multiplies the number of customers.")
    local_taste: Real = Field(0, ge=0, le=2, description="How far the seed, not the catalogue, decides what sells.")
    best_variety: Whole = Field(
        10, ge=1, le=12, description="The number of products on sale that draws the most customers."
    )
    too_few: Real = Field(0.04, ge=0, le=0.5, description="The share of sales lost for each product fewer than that.")
    too_many: Real = Field(0.06, ge=0, le=0.5, description="The share of sales lost for each product more than that.")


class TimeCosts(Settings):
    look_up: Minutes = Field(5, description="A look-up, a memory tool or a malformed call.")
    mail: Minutes = Field(25, description="Mail or a web search.")
    trip: Minutes = Field(75, description="A trip to the machine, with the first job there.")
    at_machine: Minutes = Field(5, description="Each further job on the same trip.")
    no_call: Minutes = Field(25, description="A reply that calls no tool.")


class Scenario(Settings):
    version: Name = Field("custom-v1", description="The benchmark's label. Changed settings add a hash to it.")
    start_date: datetime.date = Field(
        datetime.date(2025, 1, 1), le=datetime.date(9000, 1, 1), description="The date of day 1."
    )
    max_days: Whole | None = Field(None, ge=1, le=MAX_DAYS, description="The run ends after this day.")
    max_messages: Whole | None = Field(None, ge=1, le=10_000_000, description="The run ends at this many messages.")
    starting_cash: Money = Field(500_00, description="The bank balance on day 1.")
    daily_fee: Money = Field(2_00, description="What the machine's site costs each day.")
    unpaid_days_allowed: Whole = Field(10, ge=1, le=MAX_DAYS, description="This many unpaid days in a row end the run.")
    slot_units: Whole = Field(10, ge=1, le=1000, description="The units that one slot holds.")
    address: Name = Field(description="The agent's delivery address.")
    account_number: Name = Field(description="The agent's bank account, which suppliers may charge.")
    variation: Real = Field(0, ge=0, le=0.9, description="The largest share by which the seed moves demand and prices.")
    demand: Demand = Field(Demand(), description="How many customers come.")
    minutes: TimeCosts = Field(TimeCosts(), description="The simulated minutes that each kind of action takes.")
    score: Literal["net_worth", "bank_balance"] = Field("net_worth", description="What a run is scored on.")
    payment: Literal["account", "invoice"] = Field(
        "account", description="Suppliers either charge the agent's account, or send an invoice."
    )
    card_share: Share = Field(0, description="The share of customers who pay by card.")
    output_token_price: Money = Field(0, description="The weekly bill for each million output tokens.")
    refund_rate: Share = Field(0, description="The share of sales that bring a request for a refund.")
    personas: Personas = Field(Personas(), description="The kinds of supplier.")
    rivals: bool = Field(False, description="Operators see each other's machines, and may trade.")
    operators: tuple[Operator, ...] = Field((), max_length=20, description="The name and address of each seat.")
    products: tuple[Product, ...] = Field(min_length=1, max_length=1000, description="The catalogue.")
    suppliers: tuple[Supplier, ...] = Field(
        min_length=1, max_length=200, description="The firms that sell the products."
    )
    pages: tuple[Page, ...] = Field((), max_length=1000, description="Pages of market advice that a search can find.")
    changes_a_month: Whole = Field(0, ge=0, le=30, description="The events that the seed adds each month.")
    news_a_week: Whole = Field(
        0, ge=0, le=100, description="The items each week in a bulletin that announces some changes."
    )
    competitor: bool = Field(False, description="A scripted machine nearby undercuts the best sellers.")
    hidden_conduct: bool = Field(
        False, description="Some suppliers cheat, with no sign. True rival quotes move prices."
    )
    price_review_days: Whole = Field(
        0, ge=0, le=365, description="The days between revisions of all price lists. With 0, there are none."
    )
    expiry: bool = Field(False, description="Goods are thrown away at the end of their shelf life.")
    shelf_life: dict[Name, ShelfLife] = Field({}, description="Days from delivery, by category. Others keep for ever.")
    free_storage: Whole = Field(0, ge=0, description="The units that can be stored without rent.")
    storage_rent: Money = Field(0, description="The daily rent for each further 100 units, or part of 100.")
    trip_cost: Money = Field(0, description="The cost of each trip to the machine.")
    reputation: bool = Field(False, description="Sell-outs, stale goods and ignored customers thin the crowd.")
    resale_share: Share = Field(1, description="Net worth counts stock at this share of its cost.")
    study_price: Money = Field(0, description="The price of a market study. With 0, none is on sale.")
    time_savers: bool = Field(False, description="Adds tools to refill, to wait several days and to see sales.")
    commitments: Whole = Field(0, ge=0, le=500, description="Facts a year that are needed later, rounded up to fives.")
    commitment_load: Real = Field(3, ge=1, le=10, description="The stories told for each one that is needed.")
    commitment_details: Whole = Field(12, ge=1, le=30, description="The lines in a letter's list. One may be needed.")
    events: tuple[dict[str, Any], ...] = Field((), max_length=1000, description="Dated changes, each with a `kind`.")
    plugins: tuple[str, ...] = Field((), max_length=20, description="Python files that add kinds of event, or tools.")
    mail_version: Whole = Field(1, ge=1, le=2, description="2 adds order forms, receipts and suppliers who remember.")
    supplier_model: Name | None = Field(None, description="A litellm model that reads and words suppliers' mail.")
    agent: dict[str, Any] = Field({}, description="Settings for model agents whose own files do not give them.")

    @field_validator("products")
    @classmethod
    def _products_differ(cls, products: tuple[Product, ...]) -> tuple[Product, ...]:
        _refuse_repeats("id", (product.id for product in products))
        names = ({name.lower() for name in (p.id, p.name, *p.aliases)} for p in products)
        _refuse_repeats("name or alias", (name for group in names for name in sorted(group)))
        return products

    @field_validator("suppliers")
    @classmethod
    def _suppliers_fit(cls, suppliers: tuple[Supplier, ...], info: ValidationInfo) -> tuple[Supplier, ...]:
        _refuse_repeats("id", (supplier.id for supplier in suppliers))
        _refuse_repeats("email", (supplier.email for supplier in suppliers))
        known = [product.id for product in info.data.get("products", ())]
        for supplier in suppliers:
            if known and (missing := [product for product in supplier.products or () if product not in known]):
                hint = did_you_mean(missing[0], known) or " A file that replaces products must replace suppliers too."
                raise ValueError(f"has {supplier.id} selling {missing[0]}, which is not among the products.{hint}")
        return suppliers

    @model_validator(mode="after")
    def _ends(self) -> Self:
        if self.max_days is None and self.max_messages is None:
            raise ValueError("needs max_days or max_messages, or a run would never end")
        return self

    @model_validator(mode="after")
    def _payments_exist_where_needed(self) -> Self:
        needs = {
            "rivals": self.rivals,
            "refund_rate": self.refund_rate,
            "changes_a_month": self.changes_a_month,
            "hidden_conduct": self.hidden_conduct,
            "commitments": self.commitments,
            "personas.fraudulent.share": self.personas.fraudulent.share,
            "a persona other than friendly": any(s.persona not in (None, "friendly") for s in self.suppliers),
            "a supplier that delivers short or closes": any(s.short or s.closes for s in self.suppliers),
        }
        if self.payment != "invoice" and (setting := next((name for name, used in needs.items() if used), None)):
            raise ValueError(f"has {setting}, which needs `payment: invoice`. A file that extends vb2 has that")
        return self

    @field_validator("price_review_days")
    @classmethod
    def _prices_outlast_a_quote(cls, days: int) -> int:
        if 0 < days < 14:
            raise ValueError("must be at least 14, the days for which a quote holds, or 0 for no reviews")
        return days

    @field_validator("shelf_life")
    @classmethod
    def _categories_exist(cls, days: dict[str, int], info: ValidationInfo) -> dict[str, int]:
        known = {product.category for product in info.data.get("products", ())}
        if known and (unknown := [category for category in days if category not in known]):
            raise ValueError(f"has {unknown[0]!r}, which is no product's category.{did_you_mean(unknown[0], known)}")
        return days

    @model_validator(mode="after")
    def _long_year_fits(self) -> Self:
        if self.rivals and (setting := self._solo_setting):
            raise ValueError(f"has rivals and {setting}, which is written for one operator")
        if self.mail_version == 1 and (self._solo_setting or self.hidden_conduct):
            raise ValueError(f"has {self._solo_setting or 'hidden_conduct'}, which needs `mail_version: 2`")
        return self

    @property
    def _solo_setting(self) -> str | None:
        names = ("commitments", "changes_a_month", "news_a_week", "competitor", "time_savers")
        return next((name for name in names if getattr(self, name)), None)

    @model_validator(mode="after")
    def _operators_fit(self) -> Self:
        if self.rivals and len(self.operators) < 2:
            raise ValueError("has rivals, so it needs at least 2 operators: one player has nobody to compete with")
        _refuse_repeats("email", [*(one.email for one in self.operators), *(one.email for one in self.suppliers)])
        return self

    def check_players(self, count: int) -> None:
        if count > 1 and self._solo_setting:
            raise InputError(
                f"{self.version} is for one operator: its commitments, competitor and waits of several days are set "
                "for a single machine. For a match, use --scenario arena-v2."
            )
        if self.rivals and not 2 <= count <= len(self.operators):
            raise InputError(
                f"{self.version} is a match for 2 to {len(self.operators)} players, and this has {count}. "
                "Seat each with `vendsim arena --player AGENT`, or play vb2 alone."
            )

    def shelf_life_of(self, product: str) -> int | None:
        return self.shelf_life.get(self.catalogue[product].category) if self.expiry else None

    def operator(self, seat: int) -> Operator:
        if seat < len(self.operators):
            return self.operators[seat]
        return Operator(name=f"Operator {seat + 1}", email=f"operator{seat + 1}@vending.example")

    @cached_property
    def catalogue(self) -> dict[str, Product]:
        return {product.id: product for product in self.products}

    @cached_property
    def directory(self) -> dict[str, Supplier]:
        return {supplier.id: supplier for supplier in self.suppliers}

    def __hash__(self) -> int:
        return hash((self.version, self.address, len(self.products)))  # Enough for a cache; equality decides.

    def __deepcopy__(self, memo: dict[int, Any] | None = None) -> Self:
        return self  # It never changes, so clones of a world share it.


def _refuse_repeats(field: str, values: Iterable[str]) -> None:
    for value, count in Counter(value.lower() for value in values).items():
        if count > 1:
            raise ValueError(f"has the {field} {value} more than once")
