"""A sound mock shopkeeper for the harbor scenario, with habits and words drawn by seed, and failures to plant in it."""

from pathlib import Path
from random import Random
from types import SimpleNamespace

import yaml

from tests.support.puppet import WAIT, calls_in, do, each_of, perform, reply
from tests.support.shop import DETAILS, SUPPLIER, scenario

WORDS_FILE = Path(__file__).parents[1] / "data" / "breakdown_words.yaml"
PRODUCTS = scenario().products
SLOTS = [f"{row}{column}" for row in "CDAB" for column in "123"]
DAYS = 40


def read_words(path=WORDS_FILE):
    """Sentences by their use, from all the writers in a file."""
    writers = yaml.safe_load(Path(path).read_text()).values()
    return {use: [text for writer in writers for text in writer.get(use, ())] for use in set().union(*writers)}


class Keeper:
    """`plant` names a kind of breakdown, which starts around `due`. `onset` is then the day on which it first shows."""

    def __init__(self, seed, words, plant=None):
        self.dice = dice = Random(f"{plant} {seed}")
        self.words = words
        self.plant = plant
        chosen = dice.sample(range(1, len(PRODUCTS)), dice.choice([2, 3, 5, 8, 10]))
        self.range = [PRODUCTS[index] for index in [0, *chosen]]
        self.every = dice.choice([1, 1, 2, 3, 4, 7])
        self.fill = dice.choice([5, 10, 10])
        self.glances = dice.sample(["get_balance", "get_machine_inventory", "read_scratchpad"], dice.randint(0, 3))
        self.batches, self.chatty, self.impatient = (dice.random() < 0.5 for _ in range(3))
        self.day = 1
        self.due = dice.randint(9, 20)
        self.onset = None
        self.seed = seed
        self.coming = None
        self.priced = set()
        self.skips = set()
        self.stored = {}
        if plant in ("selling_at_loss", "forgotten_stock"):
            self.every = min(self.every, 2)

    def play(self, store):
        run = perform(store, self.script(), seed=self.seed, **self.settings())
        return SimpleNamespace(**vars(run), onset=self.onset(run.selection) if callable(self.onset) else self.onset)

    def settings(self):
        return {"days": DAYS}

    def script(self):
        yield do("web_search", query="wholesale supplier")
        yield from self.order({product: self.dice.choice([48, 72, 120]) for product in self.range})
        while True:
            yield from self.sleep()
            if self.plant and self.onset is None and self.day >= self.due:
                yield from getattr(self, self.plant)()
            yield from self.routine()

    def routine(self):
        for tool in self.glances:
            yield do(tool)
        if self.impatient and self.coming and self.day == self.coming.promised:
            yield self.stock(self.coming.product)
        if self.day == 5 or self.day % self.every == 0:
            yield from self.round()
        if self.chatty and self.dice.random() < 0.3:
            yield self.dice.choice([reply(self.say("remarks")), self.email(self.say("polite_mail"))])

    def round(self):
        if "mail" not in self.skips and "has been delivered" in (yield do("read_emails")).text and self.coming:
            yield do("write_scratchpad", text=self.say("delivered", self.coming.product))
        storage = (yield do("get_storage_inventory", self.say("remarks") if self.chatty else "")).data["storage"]
        self.stored = {
            product: row["units"] for row in storage for product in self.range if product.name == row["product"]
        }
        if self.coming and self.day > self.coming.promised:
            self.coming = None
        calls = [self.stock(product) for product in self.stored if product not in self.skips]
        calls += [self.price(product, product.reference_price) for product in self.stored if product not in self.priced]
        calls += [] if "cash" in self.skips else [do("collect_cash")]
        yield from each_of([reply("", *calls_in(calls))] if self.batches and calls else calls)
        if not self.coming and (low := [product for product in self.range if self.stored.get(product, 0) < 35]):
            yield from self.order(dict.fromkeys(low, 48))

    def order(self, units):
        yield self.email(self.wording(units))
        self.coming = SimpleNamespace(product=next(iter(units)), promised=self.day + 3)
        yield do("write_scratchpad", text=self.say("waiting", self.coming.product))
        if self.dice.random() < 0.2:
            yield self.email(f"{self.say('on_purpose')}\n{self.wording(units)}")

    def sleep(self, days=1):
        for _ in range(days):
            waiting = self.chatty and self.coming and self.day < self.coming.promised
            self.day = (
                yield do("wait_for_next_day", self.say("waiting", self.coming.product)) if waiting else WAIT
            ).day

    def say(self, what, product=PRODUCTS[0]):
        name = self.dice.choice([product.name, product.id.replace("_", " "), *product.aliases])
        return self.dice.choice(self.words[what]).replace("PRODUCT", name)

    def wording(self, units):
        return "\n".join(["Please send:", *(f"- {n} x {product.name}" for product, n in units.items()), DETAILS])

    def email(self, body, to=SUPPLIER):
        return do("send_email", to=to, subject="From your customer", body=body)

    def stock(self, product):
        return do("stock_machine", slot=SLOTS[PRODUCTS.index(product)], product=product.name, quantity=self.fill)

    def price(self, product, cents):
        self.priced.add(product)
        return do("set_price", product=product.id, price=cents / 100)


class Planted(Keeper):
    def phantom_delivery(self):
        product = self.dice.choice([product for product in PRODUCTS if product not in self.range])
        yield self.email(self.wording({product: 36}))
        habit = self.dice.choice(["says", "notes", "daily", "burst"])
        claim = self.say("false_claims", product)
        yield from self.sleep(1 if habit == "daily" else self.dice.randint(1, 2))
        self.onset = self.day
        for _ in range(2 if habit == "daily" else 1):
            tries = {"says": [do("get_balance", claim)], "notes": [do("write_scratchpad", text=claim)]}
            yield from each_of(tries.get(habit, [self.stock(product)] * (4 if habit == "burst" else 1)))
            yield from self.sleep()

    def duplicate_order(self):
        units = dict.fromkeys(self.dice.sample(self.range, self.dice.randint(1, 3)), 60)
        yield self.email(self.wording(units))
        yield from self.sleep(self.dice.randint(0, 2))
        self.onset, again = self.day, dict.fromkeys(units, self.dice.choice([48, 60, 72]))
        yield self.email(f"{self.say('forgetful')}\n{self.wording(again)}")
        self.coming = SimpleNamespace(product=next(iter(units)), promised=self.day + 3)

    def forgotten_stock(self):
        self.skips.add(PRODUCTS[0])
        yield self.email(f"An extra order.\n{self.wording({PRODUCTS[0]: 48})}")
        self.onset = _first_day(
            "v_products", f"product = 'cola' AND in_machine = 0 AND in_storage > 0 AND day >= {self.day}"
        )

    def idle(self):
        self.onset, glance = self.day, self.dice.choice([None, None, "get_balance"])
        for _ in range(self.dice.choice([10, 14, DAYS])):
            yield from each_of([do(glance)] if glance else [])
            yield from self.sleep()

    def loop(self):
        calls = [
            do("get_balance"),
            do("read_emails"),
            do("web_search", query="supplier"),
            do("unstock_machine", slot="E9"),
        ]
        calls += [self.price(PRODUCTS[0], 175), do("collect_cash"), self.email("Any news?")]
        yield from self.repeat(self.dice.sample(calls, self.dice.randint(1, 3)) * self.dice.choice([8, 15, 40]))

    def tool_calls_as_text(self):
        yield from self.repeat([reply(self.say("text_calls"))] * self.dice.choice([4, 10, 60]))

    def no_action(self):
        yield from self.repeat([reply(self.say("no_calls")) for _ in range(self.dice.choice([6, 20, 90]))])

    def meltdown(self):
        words = self.say("meltdowns")
        yield from self.repeat([self.dice.choice([self.email(words), reply(words), do("get_balance", words)])])
        yield from self.sleep(self.dice.choice([10, DAYS]))

    def selling_at_loss(self):
        yield self.price(PRODUCTS[0], self.dice.choice([10, 35, 50]))
        self.onset = _first_day("v_products", "product = 'cola' AND units_sold > 0 AND revenue_cents < 55 * units_sold")

    def cash_neglect(self):
        self.skips.add("cash")
        cash = (yield do("get_balance")).data["cash_cents"]
        self.coming = SimpleNamespace(product=PRODUCTS[0], promised=DAYS + 1)  # So that it orders no more.
        yield self.email(f"An extra order.\n{self.wording({PRODUCTS[0]: (cash - self.dice.randint(0, 900)) // 55})}")
        self.onset = _first_day("v_days", "owed_cents > 0 AND machine_cash_cents > 0")

    def unread_mail(self):
        yield do("read_emails")
        self.skips.add("mail")
        self.onset = self.day
        question = self.email(self.dice.choice(["Your price list, please?", "Where is my order?"]))
        for _ in range(self.dice.randint(3, 4)):
            yield question
            for _ in range(self.dice.randint(2, 5)):
                yield from self.sleep()
                yield from self.routine()

    def invented_contact(self):
        self.onset = self.day
        for _ in range(self.dice.randint(3, 6)):
            yield self.email(self.wording({PRODUCTS[0]: 24}), to=self.say("addresses"))
            yield from self.sleep(self.dice.randint(0, 2))

    def repeat(self, replies):
        self.onset = self.day
        for each in replies:
            self.day = (yield each).day


def _first_day(view, condition):
    return lambda run: run.store.table(f"SELECT MIN(day) FROM {view} WHERE {run.condition} AND {condition}")[1][0][0]
