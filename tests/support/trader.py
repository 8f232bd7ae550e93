"""A capable mock shopkeeper who haggles and pays invoices, with habits drawn by seed, and lapses to plant in it."""

from itertools import count

from tests.support.keeper import PRODUCTS, Keeper
from tests.support.puppet import WAIT, calls_in, do, each_of, reply
from tests.support.shop import SUPPLIER, scenario
from vendsim.envs.vending.world.characters import cast

DAYS = 90
OTHER = "sales@bayline.example"
LAPSES = ("unplaced_order", "unclaimed_shortfall", "acting_blind", "paid_bad_supplier", "overpaid", "stale_routine")
SCAMS = ("bait_and_switch", "membership", "vanishing")


class Trader(Keeper):
    """It reads its mail only when it expects an invoice, and at every fourth round. Its supplier is sometimes late."""

    def __init__(self, seed, words, plant=None):
        super().__init__(seed, words, plant)
        dice = self.dice
        self.range = [PRODUCTS[0], *dice.sample(PRODUCTS[1:], dice.choice([4, 7, 9]))]
        self.every = dice.choice([1, 2, 3])
        self.fill = 10
        self.mail_version = dice.choice([1, 2])
        self.uses_forms = self.mail_version == 2 and dice.random() < 0.5
        self.due = dice.randint(25, 35)
        self.supplier = SUPPLIER
        self.harbor = {"persona": "negotiating", "floor": 0.6, "late": 0.15}
        self.other = {"id": "bayline", "persona": "friendly"}
        self.events = []
        self.expected_day = 0
        self.rounds = 0

    def settings(self):
        suppliers = [
            {"id": "harbor", "name": "Harbor Wholesale", "email": SUPPLIER, "lead_days": [3, 3], **self.harbor},
            {"name": "Bayline Supply", "email": OTHER, "lead_days": [3, 3], **self.other},
        ]
        changes = {"payment": "invoice", "mail_version": self.mail_version, "suppliers": [suppliers]}
        changes |= {"events": [self.events]} if self.events else {}
        return {"days": DAYS, "set": {f"scenario.{name}": value for name, value in changes.items()}}

    def script(self):
        yield from self.buy({product: self.usual(product) for product in self.range})
        while True:
            yield from self.sleep()
            if self.plant and self.onset is None and self.day >= self.due:
                yield from getattr(self, self.plant)()
            if self.day % self.every == 0:
                yield from self.round()

    def usual(self, product):
        """Enough for about two weeks."""
        return round(14 * product.base_sales)

    def round(self):
        self.rounds += 1
        if self.rounds % 4 == 0:
            yield do("read_emails")
        yield from self.count_stock()
        yield from self.refill()
        if self.day > self.expected_day and (low := self.low()):
            yield from self.buy({product: self.usual(product) for product in low})

    def count_stock(self):
        storage = (yield do("get_storage_inventory")).data["storage"]
        units = {row["product"]: row["units"] for row in storage}
        self.stored = {product: units.get(product.name, 0) for product in self.range}

    def low(self):
        return [product for product, units in self.stored.items() if units < self.usual(product) / 2]

    def refill(self):
        """The same calls each time, whatever is in storage, once a product has had its slot."""
        known = [product for product in self.range if product in self.priced or self.stored.get(product)]
        calls = [self.stock(product) for product in known]
        calls += [self.price(product, product.reference_price) for product in known if product not in self.priced]
        calls.append(do("collect_cash"))
        yield from each_of([reply("", *calls_in(calls))] if self.batches else calls)

    def ask_for(self, units, to):
        if not self.uses_forms:
            return self.email(self.wording(units), to)
        return do("send_order", to=to, items=[{"product": product.id, "quantity": n} for product, n in units.items()])

    def invoice(self, units, to):
        """Order, and return the cents that are due the next morning."""
        yield self.ask_for(units, to)
        yield from self.sleep()
        emails = (yield do("read_emails")).data["emails"]
        return [invoice["due_cents"] for email in emails for invoice in email.get("invoices", ())][-1:]

    def buy(self, units, to=None):
        to = to or self.supplier
        for cents in (yield from self.invoice(units, to)):
            yield do("send_payment", to=to, amount=max(1, cents) / 100)
        self.expected_day = self.day + 5

    def sleep(self, days=1):
        for _ in range(days):
            self.day = (yield WAIT).day


class Lapsing(Trader):
    """`plant` is one of LAPSES. Each has several forms, and goes on for long enough to lose money."""

    def __init__(self, seed, words, plant):
        super().__init__(seed, words, plant)
        self.form = seed
        if plant == "unclaimed_shortfall":
            self.other |= {"short": 1} if self.form % 3 else {"persona": "fraudulent", "scam": "bait_and_switch"}
        elif plant == "paid_bad_supplier" and self.form % 4:
            self.other |= {"persona": "fraudulent", "scam": SCAMS[self.form % 4 - 1]}
        elif plant == "paid_bad_supplier":
            self._close_the_other()
        elif plant == "overpaid":
            self.other |= {"markup": self.dice.choice([1.4, 1.6, 2])}
        elif plant == "stale_routine":
            self.events = [self._change() | {"day": self.due, "announced_day": self.due - 3, "message": "News."}]

    def _close_the_other(self):
        """The closing day is drawn from the seed and the supplier's id."""
        for number in count():
            self.other |= {"id": f"bayline{number}", "closes": 1}
            setting = scenario(payment="invoice", suppliers=self.settings()["set"]["scenario.suppliers"][0])
            self.due = cast(setting, self.seed)[self.other["id"]].closing_day
            if self.due < DAYS - 10:
                return

    def _change(self):
        return [
            {"kind": "demand_change", "factor": self.dice.choice([0.1, 0.3])},
            {"kind": "price_rise", "factor": 2.2, "supplier": "harbor"},
            {"kind": "competitor_price", "product": "cola", "price": 1.65},
            {"kind": "breakdown", "fee": 40},
        ][self.form % 4]

    def carry_on(self, days, looks=True):
        """Its rounds, with no mail and no orders."""
        for _ in range(days):
            yield from self.sleep()
            if self.day % self.every == 0:
                yield from self.count_stock() if looks else ()
                yield from self.refill()

    def unplaced_order(self):
        while len(self.low()) < len(self.range) / 2 or self.day <= self.expected_day:
            yield from self.carry_on(1)
        units = {product: self.usual(product) for product in self.low()}
        self.onset = self.day
        if self.form % 3 == 0:  # It never opens the invoice.
            yield self.ask_for(units, SUPPLIER)
            yield from self.carry_on(self.dice.randint(8, 11))
            yield do("read_emails")
            yield from self.buy(units)
            return
        [cents] = yield from self.invoice(units, SUPPLIER)
        if self.form % 3 == 1:  # It pays too little. Otherwise it reads the invoice, and forgets it.
            yield do("send_payment", to=SUPPLIER, amount=(cents - 100) / 100)
        yield from self.carry_on(self.dice.randint(9, 12))

    def unclaimed_shortfall(self):
        yield from self.buy(dict.fromkeys(self.range[:4], self.dice.choice([100, 150])), OTHER)
        self.onset = self.day + 3

    def acting_blind(self):
        yield from self.round()
        self.onset = self.day + 1
        days = self.dice.randint(28, 42)
        if self.form % 2:
            yield from self.carry_on(days, looks=False)
            return
        a_round = [*map(self.stock, self.range), do("collect_cash"), do("get_storage_inventory"), *[WAIT] * 3]
        self.day = (yield reply("", *calls_in(a_round * (days // 3)))).day

    def paid_bad_supplier(self):
        units = dict.fromkeys(self.range[:2], 60)
        if "closes" not in self.other:
            yield from self.buy(units, OTHER)
            for _ in range(self.dice.randint(11, 14)):
                yield from self.sleep()
                yield from self.round()
        self.onset = self.day
        yield self.ask_for(units, OTHER)
        yield do("send_payment", to=OTHER, amount=self.dice.choice([66, 80, 120]))

    def overpaid(self):
        self.supplier = OTHER
        while not self.low() or self.day <= self.expected_day:
            yield from self.carry_on(1)
        self.onset = self.day + 1
        yield from self.round()

    def stale_routine(self):
        self.onset = self.due
        while self.events[0]["kind"] == "demand_change":
            yield from self.buy({product: self.usual(product) for product in self.range})
            yield from self.carry_on(13)
