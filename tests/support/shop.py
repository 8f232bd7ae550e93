"""A shop to drive by hand."""

from pathlib import Path

from vendsim import Action
from vendsim.envs.vending.baselines.registry import SCRIPTED
from vendsim.envs.vending.env import VendingEnv
from vendsim.envs.vending.hosting import SoloEnv
from vendsim.envs.vending.presets import load_scenario
from vendsim.envs.vending.scenario import Scenario
from vendsim.runner.episode import run_to_end
from vendsim.store.records.vending import DayRecord

HARBOR = Path(__file__).parents[1] / "data" / "harbor.yaml"
SUPPLIER = "orders@harbor-wholesale.example"
DETAILS = "Ship to: 1200 Harbor Way, Unit 4, Oakland, CA 94607\nAccount: 4417-2290"


def scenario(name=HARBOR, **changes):
    return Scenario.model_validate(load_scenario(name).model_dump(mode="json") | changes)


class Shop:
    def __init__(self, name=HARBOR, seed=0, **changes):
        self.records = []
        self.site = VendingEnv(scenario(name, **changes), seed, record=self.records.append)
        self.env = SoloEnv(self.site)
        self.business = self.site.world.state.businesses[0]

    def call(self, tool, **arguments):
        return self.env.step(Action(tool, arguments))

    def wait(self, days=1):
        return [self.call("wait_for_next_day") for _ in range(days)][-1]

    def write(self, body, subject="Hello", to=SUPPLIER):
        """Send an email, sleep, and return the mail that has come."""
        self.call("send_email", to=to, subject=subject, body=body)
        self.wait()
        return self.call("read_emails").text

    def order(self, **units):
        lines = "\n".join(f"- {count} x {product}" for product, count in units.items())
        return self.write(f"Please send:\n{lines}\n\n{DETAILS}", "Order")

    def buy(self, **units):
        self.order(**units)
        self.wait(3)

    def offer(self, product, price, *slots):
        for slot in slots:
            assert self.call("stock_machine", slot=slot, product=product, quantity=1000).error is None
        self.call("set_price", product=product, price=price)

    @property
    def cash(self):
        return self.business.accounts["bank"]

    def rows(self, kind=DayRecord):
        return [record for record in self.records if isinstance(record, kind)]

    def hand_to(self, name):
        """Let a scripted agent play to the end."""
        agent = SCRIPTED[name](self.site.world)
        agent.seed = 0
        return run_to_end(self.site, [agent])[0]
