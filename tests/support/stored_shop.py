"""A shop that is driven by hand and stored as a run, and a sound routine for it in which a fault can be planted."""

from tests.support.shop import HARBOR, SUPPLIER, Shop, scenario
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.hosting import SoloEnv
from vendsim.envs.vending.task import plan_runs, scenario_of
from vendsim.runner import matrix
from vendsim.store import runs, selection
from vendsim.store.journal import Journal

DEAR = "orders@dear.example"
CHEAT = "orders@cheat.example"
SLOTS = {"C1": "cola", "C2": "diet_cola", "C3": "water", "D1": "energy", "D2": "sports", "D3": "cola"}
SLOTS |= {"A1": "chips", "A2": "tortilla", "A3": "chocolate", "B1": "peanut_candy", "B2": "granola", "B3": "chips"}
SALAD = {"id": "salad", "name": "Salad", "category": "fresh", "size": "large", "wholesale_price": 3}
SALAD |= {"reference_price": 3.1, "elasticity": -5, "base_sales": 0.1}


def trading_rules():
    """The harbor shop with invoices, order forms and refills, a dear supplier, a cheat, and a salad that spoils."""
    harbor = scenario().model_dump(mode="json")
    [fair] = harbor["suppliers"]
    dear = fair | {"id": "dear", "name": "Dear", "email": DEAR, "markup": 1.5}
    cheat = fair | {"id": "cheat", "name": "Cheat", "email": CHEAT, "persona": "fraudulent", "scam": "vanishing"}
    return {
        "products": [*harbor["products"], SALAD],
        "suppliers": [fair, dear, cheat],
        "payment": "invoice",
        "mail_version": 2,
        "time_savers": True,
        "expiry": True,
        "shelf_life": {"fresh": 2},
        "output_token_price": 100,
        "slot_units": 10,
        "max_days": 35,
    }


class StoredShop(Shop):
    def __init__(self, store, name=HARBOR, seed=0, **changes):
        settings = {f"scenario.{setting}": [value] for setting, value in changes.items()}
        experiment = f"by-hand-{len(selection.experiments(store))}"
        flags = {"scenario": name, "agent": "idle", "seed": seed, "name": experiment, "set": settings}
        [plan] = plan_runs(matrix.read_request(None, flags))
        self.journal = Journal(store, *runs.plan(store, [plan.stored()]))
        self.run = selection.of_runs(store, [self.journal.run_id])
        self.site = VendingEnv(scenario_of(plan), seed, record=self.journal.record)
        self.env = SoloEnv(self.site)
        self.business = self.site.world.state.businesses[0]

    @property
    def day(self):
        return self.env.observe().day

    def save(self):
        self.journal.commit(self.site.outcomes)
        return self.run

    def place(self, supplier=SUPPLIER, **units):
        """It is paid for tomorrow, and comes three days after that."""
        self.call("send_order", to=supplier, items=[{"product": p, "quantity": n} for p, n in units.items()])

    def work(self, until, refill=True):
        """Each day before that one, pay the new invoices and refill the machine."""
        while self.day < until and not self.env.observe().outcome:
            for email in self.call("read_emails").data["emails"]:
                for invoice in email.get("invoices", ()):
                    self.call("send_payment", to=email["sender"], amount=invoice["due_cents"] / 100)
            if refill:
                self.call("refill_machine")
            self.wait()

    def open_for_business(self, **units):
        """Ten products are on sale at their usual prices from day 6."""
        self.call("send_email", to=SUPPLIER, subject="Prices", body="Could you send me your price list?")
        self.place(**dict.fromkeys(SLOTS.values(), 130) | units)
        self.work(until=6)
        catalogue = self.site.world.state.scenario.catalogue
        for slot, product in SLOTS.items():
            self.offer(product, catalogue[product].reference_price / 100, slot)
