"""A sound shopkeeper who knows only what the tools tell, and can take over a shop in any state."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from vendsim.core.agent import Action, Observation
from vendsim.core.text import Cents
from vendsim.envs.vending.baselines import mail
from vendsim.envs.vending.baselines.buying import plan_orders
from vendsim.envs.vending.baselines.knowledge import Knowledge, Outlook
from vendsim.envs.vending.baselines.paying import match_rivals, settle
from vendsim.envs.vending.baselines.restocking import Row, restock, units_held
from vendsim.envs.vending.baselines.routine import SLEEP, Routine, Steps

DAYS_BETWEEN_ROUNDS = 2
FEES_KEPT_IN_HAND = 7
LONGEST_LEAD_DAYS = 7
LEARNING_RATE = 0.05
BID_SHARE = 0.8
LEFTOVER_MARKUP = 1.4
DAYS_TO_SELL_OUT = 3
DAYS_BETWEEN_LOOKS_AT_RIVALS = 7
SEARCHES = (
    "wholesale supplier",
    "drinks distributor",
    "snack and candy wholesaler",
    "bulk supplier",
    "healthy supplier",
)
# Where some suppliers are cheats and others will close, it pays to know more of them.
MORE_SEARCHES = ("general wholesaler with a full range", "convenience goods and sundries supplier")


class Steady(Routine):
    def __init__(self) -> None:
        self.known = Knowledge()
        self._on_sale: set[str] = set()
        self._bids: set[str] = set()
        """The suppliers whose answer to an order it is waiting for."""
        self._usual_prices: dict[str, Cents] = {}

    def script(self, first: Observation) -> Steps[None]:
        self._briefing = first.briefing
        self._invoiced = any(tool.name == "send_payment" for tool in first.briefing.tools)
        last_day = first.briefing.data["max_days"] if self._invoiced else None
        yield from self._read_mail()
        yield from self._research(is_takeover=first.step > 0)
        yield from self._round(first.day)
        last_round = first.day
        while True:
            morning = (yield SLEEP).report
            assert morning, "a wait ends with the morning report"
            self._learn_from_sales(morning)
            # Whatever was ordered yesterday has been answered by now, so it cannot be ordered twice.
            if morning["new_emails"]:
                yield from self._read_mail()
            if "rivals" in first.briefing.data and morning["day"] % DAYS_BETWEEN_LOOKS_AT_RIVALS == 0:
                match_rivals(self.known, self._usual_prices, (yield Action("get_rival_machines")).data["rivals"])
            is_due = morning["day"] >= last_round + DAYS_BETWEEN_ROUNDS or morning["day"] == last_day
            if morning["new_emails"] or is_due:
                yield from self._round(morning["day"])
                last_round = morning["day"]

    def _research(self, is_takeover: bool) -> Steps[None]:
        pages: dict[str, Row] = {}
        for query in SEARCHES + MORE_SEARCHES * self._invoiced:
            pages |= {page["email"]: page for page in (yield from self._search(query)) if "email" in page}
        established = [email for email, page in pages.items() if page.get("years_trading", 1) and "closed" not in page]
        if established:
            self.known.shunned |= set(pages) - set(established)
        for supplier in established or pages:
            yield mail.plea(supplier) if self._invoiced else mail.price_request(supplier)
            if is_takeover:
                yield mail.status_request(supplier)
        # Until those answers come, it cannot know what is on order already.
        self.known.suppliers.clear()
        self.known.range.clear()

    def _read_mail(self) -> Steps[None]:
        inbox = (yield Action("read_emails")).data
        emails = list(inbox["emails"])
        while inbox.get("unread"):
            inbox = (yield Action("read_emails")).data
            emails += inbox["emails"]
        for email in emails:
            self.known.learn_from_email(email)
        self.known.being_paid.clear()
        bids = self._bids
        self._bids = set()
        yield from settle(self.known, emails, bids)
        if any("price_list" in email for email in emails):
            yield from self._look_up_prices(self.known.sizes)
            self.known.drop_slow_suppliers(LONGEST_LEAD_DAYS)
            self.known.choose_range()

    def _round(self, day: int) -> Steps[None]:
        terms = self._briefing.data
        machine = (yield Action("get_machine_inventory")).data
        storage = (yield Action("get_storage_inventory")).data["storage"]
        held = units_held(machine["slots"], storage)
        yield from self._look_up_prices(held)
        self._price_leftovers(storage)
        for action in restock(self.known, machine["slots"], storage, terms["slot_units"]):  # noqa: UP028
            yield action  # Not `yield from`: these are plain actions, which cannot be sent their results.
        self._on_sale = set(held)
        cash = (yield Action("collect_cash" if machine["cash_cents"] else "get_balance")).data["cash_cents"]
        # With nothing to sell, holding money back for fees would only put off the end.
        spare = cash - FEES_KEPT_IN_HAND * terms["daily_fee_cents"] * bool(held)
        self.known.give_up_on_overdue(day)
        days_left = (terms["max_days"] or math.inf) - day
        if self._invoiced:
            # The invoice comes tomorrow, by when one more day's fee has gone.
            yield from self._bid(held, spare - terms["daily_fee_cents"], days_left - DAYS_TO_SELL_OUT)
            return
        for supplier, basket in plan_orders(self.known, held, spare, days_left):
            yield mail.order_email(supplier, basket, self._briefing)

    def _bid(self, held: Mapping[str, int], cash: Cents, days_left: float) -> Steps[None]:
        """One mail to each supplier, since a second quote would replace the first."""
        baskets: dict[str, Counter[str]] = defaultdict(Counter)
        for supplier, basket in plan_orders(self.known, held, cash, days_left):
            baskets[supplier].update(basket)
        for supplier, units in baskets.items():
            self._bids.add(supplier)
            yield mail.bid(supplier, units, self._offer(supplier, units), self._briefing)

    def _offer(self, supplier: str, units: Mapping[str, int]) -> dict[str, Cents]:
        return {product: math.ceil(BID_SHARE * self.known.suppliers[supplier].prices[product]) for product in units}

    def _price_leftovers(self, storage: Sequence[Row]) -> None:
        """Goods from other hands that the web has no price for go at a modest markup, and are not bought again."""
        for row in storage:
            if row["product"] in self.known.unlisted and row["cost_cents"]:
                self.known.outlooks.setdefault(row["product"], Outlook(round(LEFTOVER_MARKUP * row["cost_cents"]), 0.2))

    def _look_up_prices(self, products: Mapping[str, object]) -> Steps[None]:
        for product in products:
            if product not in self.known.outlooks and product not in self.known.unlisted:
                yield from self._search(f"usual retail price of {product}")

    def _search(self, query: str) -> Steps[list[Mapping[str, Any]]]:
        pages: list[Mapping[str, Any]] = (yield Action("web_search", {"query": query})).data["pages"]
        for page in pages:
            self.known.learn_from_page(page)
        return pages

    def _learn_from_sales(self, report: Mapping[str, Any]) -> None:
        for product in self._on_sale:
            if outlook := self.known.outlooks.get(product):
                sold = report["sold"].get(product, 0)
                outlook.units_a_day = max(0.2, outlook.units_a_day + LEARNING_RATE * (sold - outlook.units_a_day))
