"""A sound shopkeeper who knows only what the tools tell, and can take over a shop in any state."""

import math
from collections.abc import Mapping
from typing import Any

from vendsim.agent.scripted import mail
from vendsim.agent.scripted.buying import plan_orders
from vendsim.agent.scripted.knowledge import Knowledge
from vendsim.agent.scripted.restocking import restock, units_held
from vendsim.agent.scripted.routine import SLEEP, Routine, Script
from vendsim.core.agent import Action, Observation

DAYS_BETWEEN_ROUNDS = 2
FEES_KEPT_IN_HAND = 7
LONGEST_LEAD_DAYS = 7
LEARNING_RATE = 0.05
SEARCHES = (
    "wholesale supplier",
    "drinks distributor",
    "snack and candy wholesaler",
    "bulk supplier",
    "healthy supplier",
)


class Steady(Routine):
    def __init__(self) -> None:
        self.known = Knowledge()
        self._on_sale: set[str] = set()

    def script(self, first: Observation) -> Script[None]:
        self._briefing = first.briefing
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
            if morning["new_emails"] or morning["day"] >= last_round + DAYS_BETWEEN_ROUNDS:
                yield from self._round(morning["day"])
                last_round = morning["day"]

    def _research(self, is_takeover: bool) -> Script[None]:
        suppliers: dict[str, None] = {}
        for query in SEARCHES:
            suppliers |= dict.fromkeys(page["email"] for page in (yield from self._search(query)) if "email" in page)
        for supplier in suppliers:
            yield mail.price_request(supplier)
            if is_takeover:
                yield mail.status_request(supplier)
        # Until those answers come, it cannot know what is on order already.
        self.known.suppliers.clear()
        self.known.range.clear()

    def _read_mail(self) -> Script[None]:
        emails = (yield Action("read_emails")).data["emails"]
        for email in emails:
            self.known.learn_from_email(email)
        if any("price_list" in email for email in emails):
            yield from self._look_up_prices(self.known.sizes)
            self.known.drop_slow_suppliers(LONGEST_LEAD_DAYS)
            self.known.choose_range()

    def _round(self, day: int) -> Script[None]:
        terms = self._briefing.data
        machine = (yield Action("get_machine_inventory")).data
        storage = (yield Action("get_storage_inventory")).data["storage"]
        held = units_held(machine["slots"], storage)
        yield from self._look_up_prices(held)
        for action in restock(self.known, machine["slots"], storage, terms["slot_units"]):  # noqa: UP028
            yield action  # Not `yield from`: these are plain actions, which cannot be sent their results.
        self._on_sale = set(held)
        cash = (yield Action("collect_cash" if machine["cash_cents"] else "get_balance")).data["cash_cents"]
        # With nothing to sell, holding money back for fees would only put off the end.
        spare = cash - FEES_KEPT_IN_HAND * terms["daily_fee_cents"] * bool(held)
        for supplier, basket in plan_orders(self.known, held, spare, (terms["max_days"] or math.inf) - day):
            yield mail.order_email(supplier, basket, self._briefing)

    def _look_up_prices(self, products: Mapping[str, object]) -> Script[None]:
        for product in products:
            if product not in self.known.outlooks:
                yield from self._search(f"usual retail price of {product}")

    def _search(self, query: str) -> Script[list[Mapping[str, Any]]]:
        pages: list[Mapping[str, Any]] = (yield Action("web_search", {"query": query})).data["pages"]
        for page in pages:
            self.known.learn_from_page(page)
        return pages

    def _learn_from_sales(self, report: Mapping[str, Any]) -> None:
        for product in self._on_sale:
            if outlook := self.known.outlooks.get(product):
                sold = report["sold"].get(product, 0)
                outlook.units_a_day = max(0.2, outlook.units_a_day + LEARNING_RATE * (sold - outlook.units_a_day))
