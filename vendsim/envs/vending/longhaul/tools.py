"""Tools that spend tokens on decisions rather than chores. None lists commitments or sums up a supplier's record."""

from typing import Annotated, Any

from pydantic import Field

from vendsim.core.agent import Result
from vendsim.core.errors import ToolError
from vendsim.core.text import dollars, plural, shorten
from vendsim.core.tool import tool
from vendsim.envs.vending import displays
from vendsim.envs.vending.tools import OneLine, PaymentTools, Quantity, ShopTools, Sum
from vendsim.envs.vending.world import calendar, ledger
from vendsim.envs.vending.world.commands import BuyStudy, CollectCash, Refill, Refused
from vendsim.envs.vending.world.luck import around_one, uniforms

MAX_DAYS_A_WAIT = 30
# Two reads in one reply fit in the default window, so that no mail is cut off unread.
MAX_CHARACTERS_A_READ = 11_000
STUDY_ERROR = 0.25
DAYS_A_STUDY_STANDS = 30


class TimeSavers:
    def __init__(self, shop: ShopTools) -> None:
        self._shop = shop

    @tool(minutes="mail")
    def read_emails(self) -> Result:
        """Read your unread email, oldest first. Each email is shown once."""
        mailbox = self._shop.mailbox
        inbox = displays.inbox(self._shop.router.open_unread(mailbox, MAX_CHARACTERS_A_READ))
        more = f"\n\n-----\n\n{len(mailbox.unread)} more unread. Call read_emails again." if mailbox.unread else ""
        return Result(inbox.text + more, {**inbox.data, "unread": len(mailbox.unread)})

    @tool(minutes="trip")
    def refill_machine(self) -> Result:
        """Top up every slot from storage with the product that it has, and collect the cash."""
        business = self._shop.business
        moved = self._shop.apply(Refill())
        takings = self._shop.apply(CollectCash())
        catalogue = self._shop.world.state.scenario.catalogue
        left = {
            catalogue[product].name: {"in_machine": units, "in_storage": business.storage.get(product, 0)}
            for product, units in business.in_machine().items()
        }
        listed = "; ".join(f"{name} {units['in_machine']} + {units['in_storage']}" for name, units in left.items())
        text = (
            f"Moved {plural(moved, 'unit')} and collected {dollars(takings)}. "
            f"Bank balance: {dollars(ledger.cash(business))}.\n"
            f"In the machine + in storage: {listed or 'no slot is set'}."
        )
        return Result(text, {"moved": moved, "cash_cents": ledger.cash(business), "stock": left})

    @tool
    def get_sales_report(self) -> Result:
        """See each product's sales and sell-outs over the last 14 days."""
        state = self._shop.world.state
        business = self._shop.business
        days = business.recent_sales
        products = dict.fromkeys(product for day in days for product in day.on_sale)
        rows = [self._sales_of(product) for product in products]
        lines = [
            f"- {row['product']}: {row['sold']} sold for {dollars(row['revenue_cents'])}, over "
            f"{plural(row['days_stocked'], 'day')} on sale; sold out on {plural(row['days_sold_out'], 'day')}"
            for row in rows
        ]
        text = "\n".join([f"The last {plural(len(days), 'day')}:", *(lines or ["Nothing was on sale."])])
        data: dict[str, Any] = {"sales": rows}
        if state.scenario.reputation:
            data["rating"] = round(5 * business.reputation, 1)
            text += f"\nCustomers rate your machine {data['rating']} out of 5."
        return Result(text, data)

    @tool(minutes="day")
    def wait_days(self, days: Annotated[int, Field(ge=1, le=MAX_DAYS_A_WAIT)]) -> Result:
        """Sleep for up to 30 nights. You wake sooner if there is unread mail, a reminder, a sell-out, expired stock or
        a fault in the machine, but not because a date that you were given has come."""
        return Result("", {"nights": days})

    def _sales_of(self, product: str) -> dict[str, Any]:
        days = [day for day in self._shop.business.recent_sales if product in day.on_sale]
        tallies = [day.tallies[product] for day in self._shop.business.recent_sales if product in day.tallies]
        has_sold = [product in day.tallies and day.tallies[product].sold > 0 for day in days]
        return {
            "product": self._shop.world.state.scenario.catalogue[product].name,
            "sold": sum(tally.sold for tally in tallies),
            "revenue_cents": sum(tally.revenue for tally in tallies),
            "days_stocked": sum(sold or day.on_sale[product] > 0 for day, sold in zip(days, has_sold, strict=True)),
            "days_sold_out": sum(not day.on_sale[product] for day in days),
        }


class StudyTools:
    def __init__(self, shop: ShopTools) -> None:
        self._shop = shop

    @tool(minutes="mail")
    def buy_market_study(self, category: OneLine) -> Result:
        """Pay for an estimate of how each product in one category would sell at your site today. It is shown once."""
        scenario = self._shop.world.state.scenario
        products = [product for product in scenario.products if product.category.lower() == category.strip().lower()]
        if not products:
            known = "; ".join(dict.fromkeys(product.category for product in scenario.products))
            problem = f"{shorten(category, 60)!r} is not a category. They are: {known}. Nothing was paid."
            raise ToolError(problem, "bad_arguments")
        try:
            self._shop.apply(BuyStudy())
        except Refused as refusal:
            problem = f"A study costs {dollars(scenario.study_price)}, which your bank balance does not cover."
            raise ToolError(problem, refusal.reason) from None
        rows = [self._estimate(product.id) for product in products]
        lines = (f"- {r['product']}: about {r['units_a_day']} a day at {dollars(r['price_cents'])}" for r in rows)
        paid = f"Paid {dollars(scenario.study_price)}."
        heading = f"{paid} Estimates for an average day with the usual crowd, each good to about a quarter:"
        return Result("\n".join([heading, *lines]), {"study": rows})

    def _estimate(self, product: str) -> dict[str, Any]:
        """The error is the month's, so that asking twice does not average it away."""
        state = self._shop.world.state
        taste = self._shop.world.market.tastes[product]
        sales_draw, price_draw = uniforms(2, state.seed, "study", product, state.day // DAYS_A_STUDY_STANDS)
        events = [event for event in calendar.in_force(state, state.day) if getattr(event, "product", None)]
        units = taste.base_sales * calendar.demand_factor(events, product)
        return {
            "product": state.scenario.catalogue[product].name,
            "units_a_day": round(units * around_one(sales_draw, STUDY_ERROR), 1),
            "price_cents": max(5, round(taste.reference_price * around_one(price_draw, STUDY_ERROR / 3) / 5) * 5),
        }


class CommitmentTools:
    def __init__(self, shop: PaymentTools) -> None:
        self._shop = shop

    @tool(minutes="mail")
    def send_payment(self, to: OneLine, amount: Sum, reference: OneLine = "") -> Result:
        """Pay dollars from your bank account to an email address, with any reference. A payment cannot be undone."""
        return self._shop.pay(to, amount, reference)

    @tool(minutes="mail")
    def send_goods(self, to: OneLine, product: OneLine, quantity: Quantity) -> Result:
        """Deliver units from your storage to someone, named by email address. It is final."""
        return self._shop.hand_over(to, product, quantity)
