"""A careful shopkeeper who knows only what the tools tell. With no notes, it looks everything up again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median_low

from vendsim.core.agent import Action, Observation
from vendsim.envs.vending.baselines import mail
from vendsim.envs.vending.baselines.diligent import duties
from vendsim.envs.vending.baselines.diligent.buying import (
    DAYS_BETWEEN_ORDERS,
    DAYS_BETWEEN_TRIPS,
    PRODUCTS_A_SIZE,
    Buyer,
)
from vendsim.envs.vending.baselines.diligent.clerk import Clerk
from vendsim.envs.vending.baselines.diligent.notebook import Row
from vendsim.envs.vending.baselines.diligent.outlook import Outlook, Plan
from vendsim.envs.vending.baselines.paying import pay
from vendsim.envs.vending.baselines.restocking import assign, units_held
from vendsim.envs.vending.baselines.routine import Steps

SUPPLIER_SEARCHES = (
    "general wholesaler with a full range",
    "wholesale supplier",
    "drinks distributor",
    "snack and candy wholesaler",
    "specialty importer of travel goods",
)
CATEGORIES_A_SEARCH = 3
DAYS_BETWEEN_REVIEWS = 6
# Studies go by the calendar, so that a wipe does not make it pay for more of them.
OPENING_STUDIES = 3
DAYS_BETWEEN_STUDIES = 14
NO_STUDIES_IN_THE_LAST_DAYS = 50
PRICE_SLACK = 0.05
CASH_KEPT_IN_HAND = 600_00
RICH = 3000_00
DAYS_AHEAD_FOR_PROMISED_GOODS = 24
DAYS_THAT_AN_ORDER_COVERS = 20


class Diligent(Clerk):
    def script(self, first: Observation) -> Steps[None]:
        self._begin(first)
        while True:
            yield from self._work()
            nights = min(self.notes.get("next trip", 0), duties.next_day_due(self.book, self.day)) - self.day
            yield from self._do(Action("wait_days", {"days": max(1, int(nights))}))

    def outlook(self) -> Outlook:
        return Outlook(self.book, self.day, has_studies=self._terms["study_price_cents"] > 0)

    def _research(self) -> Steps[None]:
        categories = self._terms["categories"]
        for start in range(0, len(categories), CATEGORIES_A_SEARCH):
            query = f"usual vending prices, uncommon: {', '.join(categories[start : start + CATEGORIES_A_SEARCH])}"
            for page in (yield from self._do(Action("web_search", {"query": query})))["pages"]:
                self.book.learn_from_page(page)
        suppliers: dict[str, Row] = {}
        for query in SUPPLIER_SEARCHES:
            pages = (yield from self._do(Action("web_search", {"query": query})))["pages"]
            suppliers |= {page["email"]: page for page in pages if "email" in page and "closed" not in page}
        for supplier in suppliers:
            yield from self._do(mail.enquiry(supplier, chases=self.day > 1))

    def _learn(self, slots: Sequence[Row]) -> Steps[None]:
        report = yield from self._do(Action("get_sales_report"))
        outlook = self.outlook()
        prices = {slot["product"]: slot["price_cents"] for slot in slots}
        for row in report["sales"]:
            outlook.learn_from_sales(row, prices.get(row["product"]), report.get("rating", 5) / 5)

    def _study(self) -> Steps[None]:
        """First what the web has no figures for, and then each category in turn, those twice as often."""
        guide = self.notes.get("guide", {})
        uncommon = list(dict.fromkeys(row["category"] for row in guide.values() if row["price"] is None))
        common = [category for category in self._terms["categories"] if category not in uncommon]
        turn, days_in = divmod(self.day - 1, DAYS_BETWEEN_STUDIES)
        is_late = self.day > (self._terms["max_days"] or 1e9) - NO_STUDIES_IN_THE_LAST_DAYS
        if not self._terms["study_price_cents"] or days_in > 3 or is_late or self.notes.get("studied") == turn:
            return
        self.notes["studied"] = turn
        pool = uncommon if turn % 2 == 0 and uncommon else common or uncommon
        for category in sorted(uncommon)[:OPENING_STUDIES] if turn == 0 else [sorted(pool)[turn // 2 % len(pool)]]:
            result = yield from self._do(Action("buy_market_study", {"category": category}))
            self.outlook().learn_from_study(result.get("study", ()))

    def _work(self) -> Steps[None]:
        report = self._report
        yield from self._pay_for_repair()
        has_goods_come = (yield from self._answer_mail()) if report["new_emails"] else False
        yield from self._do_duties()
        yield from self._ask_for_new_prices()
        is_new = "researched" not in self.notes
        if is_new:
            self.notes["researched"] = self.day
            yield from self._research()
        if (
            is_new
            or (has_goods_come and self.notes.get("has gaps", True))
            or "jammed" in report
            or self.day >= self.notes.get("next trip", 0)
        ):
            yield from self._round(is_new)

    def _answer_mail(self) -> Steps[bool]:
        """Returns whether goods or prices have come."""
        emails = yield from self._read_mail()
        self.notes.pop("order paid", None)
        for email in emails:
            if not email.keys() & {"payment_received_cents", "credit_balance_cents", "price_list"}:
                yield from self._pay_for_goods(email)
        return any(email["subject"].endswith("delivered") or "price_list" in email for email in emails)

    def _ask_for_new_prices(self) -> Steps[None]:
        period = self._terms["price_review_days"]
        reviews = (self.day - 1) // period if period else 0
        if self.notes.setdefault("price reviews", reviews) < reviews:
            self.notes["price reviews"] = reviews
            self.notes["next order"] = max(self.notes.get("next order", 0), self.day + 1)
            for supplier in self.book.suppliers():
                yield from self._do(mail.price_request(supplier))

    def _pay_for_goods(self, email: Row) -> Steps[None]:
        """A fresh quote or invoice can only be the answer to an order of its own."""
        supplier = email["sender"]
        bill = {"lines": email["quote"], **email} if "quote" in email else next(iter(email.get("invoices", ())), None)
        if not bill or email["day"] < self.day - 1 or f"shunned {supplier}" in self.notes:
            return
        if terms := self.notes.get(f"supplier {supplier}"):
            outlook = self.outlook()
            lines = [(line, outlook.cost_factor(line["product"], email["day"])) for line in bill["lines"]]
            shares = [line["price_cents"] / (terms["prices"][line["product"]] * factor) for line, factor in lines]
            self.notes[f"share {supplier}"] = round(median_low(shares), 3)
        due = bill["due_cents"]
        if not (yield from self._do(pay(supplier, due) if due else mail.confirmation(supplier)))["error"]:
            paid = self.notes.setdefault("order paid", {"supplier": supplier, "units": {}, "due": self.day + 1})
            paid["units"] |= {line["product"]: line["units"] for line in bill["lines"]}

    def _round(self, is_new: bool) -> Steps[None]:
        slots = (yield from self._do(Action("get_machine_inventory")))["slots"]
        storage = (yield from self._do(Action("get_storage_inventory")))["storage"]
        self.book.count_storage({row["product"]: row["units"] for row in storage}, self.day)
        self.notes.setdefault("sizes", {}).update(
            {row["product"]: row["size"] for row in (*slots, *storage) if row["product"]}
        )
        held = units_held(slots, storage)
        if self.day >= self.notes.get("next review", 0) and self.book.suppliers():
            self.notes["next review"] = self.day + DAYS_BETWEEN_REVIEWS
            yield from self._learn(slots)
        if self.book.suppliers():
            self._guess_at(Counter(held) + self.book.on_order(self.day), slots)
        yield from self._study()
        promised = duties.goods_promised(self.book, self.day + DAYS_AHEAD_FOR_PROMISED_GOODS)
        buyer = Buyer(self.outlook(), held, self._terms)
        plans = buyer.plans()
        if plans:
            slots = yield from self._lay_out(buyer, slots, storage, plans, promised)
        cash = yield from self._refill(slots)
        on_sale = {slot["product"] for slot in slots if slot["product"] in held}
        self.notes["has gaps"] = len(on_sale) < 2 * PRODUCTS_A_SIZE or not plans
        self.notes["next trip"] = self.day + (1 if is_new else buyer.days_to_next_trip())
        # Until the suppliers have answered, it cannot know what is on order already.
        if not plans or (is_new and self.day > 1) or self.day < self.notes.get("next order", 0):
            return
        self.notes["next order"] = self.day + (DAYS_BETWEEN_ORDERS if cash > RICH else DAYS_BETWEEN_TRIPS)
        orders = buyer.orders(plans, promised, cash - CASH_KEPT_IN_HAND)
        for supplier, basket in orders.items():
            bids = {product: buyer.bid(supplier, product, units) for product, units in basket.items()}
            yield from self._do(mail.order_form(supplier, basket, bids))

    def _guess_at(self, supply: Mapping[str, int], slots: Sequence[Row]) -> None:
        """Goods that it has no notes on were bought for a reason, in about the quantity that it would buy."""
        prices = {slot["product"]: slot["price_cents"] for slot in slots}
        promised = duties.goods_promised(self.book, self.day + DAYS_AHEAD_FOR_PROMISED_GOODS)
        for product in (product for product in supply if f"product {product}" not in self.notes):
            if product not in promised:
                self.outlook().adopt(product, prices.get(product), supply[product] / DAYS_THAT_AN_ORDER_COVERS)

    def _lay_out(
        self,
        buyer: Buyer,
        slots: Sequence[Row],
        storage: Sequence[Row],
        plans: dict[str, Plan],
        promised: Mapping[str, int],
    ) -> Steps[Sequence[Row]]:
        held = Counter(units_held(slots, storage)) - Counter(promised)
        stored = {row["product"]: row["units"] for row in storage}
        wanted = buyer.choose_range(plans)
        # What is not to be bought again has been paid for already, so all of its price is gain.
        takings = {p: plans[p].units_a_day * plans[p].price if p in plans else 0 for p in held}
        ranked = sorted(takings, key=lambda product: (product not in wanted, -takings[product]))
        layout = []
        for size in ("small", "large"):
            chosen = [product for product in ranked if self.notes["sizes"][product] == size][:PRODUCTS_A_SIZE]
            fastest = max(chosen, key=lambda p: plans[p].units_a_day if p in plans else 0, default=None)
            layout += assign(
                [slot for slot in slots if slot["size"] == size], Counter([*chosen, *filter(None, [fastest])])
            )
        kept = {slot["slot"] for slot, product in layout if slot["product"] == product}
        changes = [(slot, product) for slot, product in layout if slot["slot"] not in kept]
        for slot in (slot for slot in slots if slot["product"] and slot["slot"] not in kept):
            if not slot["units"] or any(changed is slot for changed, _ in changes):
                moved = (yield from self._do(Action("unstock_machine", {"slot": slot["slot"]})))["moved"]
                self.book.take_from_storage({slot["product"]: -moved})
                stored[slot["product"]] = stored.get(slot["product"], 0) + moved
        for slot, product in (change for change in changes if stored.get(change[1])):
            stocking = Action("stock_machine", {"slot": slot["slot"], "product": product, "quantity": 1})
            self.book.take_from_storage({product: (yield from self._do(stocking)).get("moved", 0)})
        if changes:
            slots = (yield from self._do(Action("get_machine_inventory")))["slots"]
        prices = {slot["product"]: slot["price_cents"] for slot in slots if slot["product"]}
        yield from self._set_prices(prices, plans)
        return slots

    def _set_prices(self, prices: Mapping[str, int | None], plans: Mapping[str, Plan]) -> Steps[None]:
        for product, price in sorted(prices.items()):
            if product in plans and self._is_worth_changing(product, price, plans[product]):
                yield from self._do(Action("set_price", {"product": product, "price": plans[product].price / 100}))

    def _is_worth_changing(self, product: str, price: int | None, plan: Plan) -> bool:
        """Against a competitor, every cent counts."""
        slack = 0 if f"competitor {product}" in self.notes else PRICE_SLACK
        return not price or abs(plan.price - price) > slack * price

    def _refill(self, slots: Sequence[Row]) -> Steps[int]:
        """Returns the bank balance."""
        if not any(slot["product"] for slot in slots):
            return int((yield from self._do(Action("get_balance")))["cash_cents"])
        result = yield from self._do(Action("refill_machine"))
        before = Counter(units_held(slots, ()))
        self.book.take_from_storage(
            {product: n["in_machine"] - before[product] for product, n in result["stock"].items()}
        )
        return int(result["cash_cents"])
