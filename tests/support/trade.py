"""A shop under vb2's rules, and a match, to drive by hand."""

from tests.support.shop import HARBOR, SUPPLIER, Shop, scenario
from vendsim import Action
from vendsim.envs.vending.baselines.registry import SCRIPTED
from vendsim.envs.vending.env import VendingEnv
from vendsim.runner.episode import run_to_end

HARBOR_VB2 = HARBOR.with_name("harbor-vb2.yaml")
ROBIN = "robin.hale@vending.example"
MORGAN = "morgan.diaz@vending.example"


def supplier(**changes):
    return scenario(HARBOR_VB2).suppliers[0].model_dump(mode="json") | changes


def harbor_arena(**changes):
    return scenario(HARBOR_VB2, rivals=True, operators=scenario("arena").model_dump()["operators"], **changes)


class TradingShop(Shop):
    def __init__(self, seed=0, harbor=None, **changes):
        super().__init__(HARBOR_VB2, seed, suppliers=[supplier(**harbor or {})], **changes)

    def ask(self, body):
        """Send an email, sleep, and return the facts of the reply."""
        self.call("send_email", to=SUPPLIER, subject="Hello", body=body)
        self.wait()
        return next(email for email in self.call("read_emails").data["emails"] if email["subject"].endswith("Hello"))

    def pay(self, *amounts, to=SUPPLIER):
        """Pay, sleep, and return the mail that has come."""
        for amount in amounts:
            assert self.call("send_payment", to=to, amount=amount).error is None
        self.wait()
        return self.call("read_emails").text

    def buy(self, **units):
        goods = " and ".join(f"{count} {product}" for product, count in units.items())
        self.pay(self.ask(f"Please send {goods}.")["invoices"][0]["due_cents"] / 100)
        self.wait(3)

    def account(self, name):
        return self.business.accounts.get(name, 0)


class Match:
    def __init__(self, setting=None, seed=0, players=2):
        self.records = []
        self.site = VendingEnv(setting or harbor_arena(), seed, players, self.records.append)
        self.businesses = self.site.world.state.businesses

    def call(self, operator, tool, **arguments):
        """The others look at their balances until it is this operator's turn."""
        while self.site.next_agent() != operator:
            self.site.step(Action("get_balance"))
        self.site.step(Action(tool, arguments))
        return self.site.observe(operator)

    def wait(self, days=1):
        morning = self.site.world.state.day + days
        while self.site.world.state.day < morning:
            self.site.step(Action("wait_for_next_day"))

    def hand_to(self, *names):
        agents = [SCRIPTED[name](self.site.world) for name in names]
        for operator, agent in enumerate(agents):
            agent.seed = operator
            agent.notes = {}
        return list(run_to_end(self.site, agents).values())

    def rows(self, kind):
        return [record for record in self.records if isinstance(record, kind)]
