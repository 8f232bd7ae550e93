"""What a user's event or tool may see and do. Each change goes through the books, so they stay balanced."""

from collections.abc import Mapping

from vendsim.core.errors import ToolError, did_you_mean
from vendsim.core.text import Cents, clean
from vendsim.envs.vending.events import Event
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world import ledger, machine
from vendsim.envs.vending.world.letters import Mailing, Notice
from vendsim.envs.vending.world.luck import uniform
from vendsim.envs.vending.world.state import Business, State

NEWS_DESK = "news@vending.example"


class Shop:
    """One operator's business. Products go by their ids.

    A bad argument raises `ToolError`, since it may have come straight from a model.
    """

    def __init__(self, state: State, business: Business) -> None:
        self._state = state
        self._business = business

    @property
    def day(self) -> int:
        """The simulated day, from 1."""
        return self._state.day

    @property
    def balance_cents(self) -> Cents:
        """The bank balance."""
        return ledger.cash(self._business)

    @property
    def storage(self) -> Mapping[str, int]:
        """The units in storage, by product."""
        return dict(self._business.storage)

    def charge(self, cents: Cents, memo: str) -> None:
        """Take money. What the bank cannot pay now is owed, and is paid as money comes in."""
        ledger.bill(self._state, self._business, _whole(cents, "cents"), ledger.OTHER, clean(memo))

    def credit(self, cents: Cents, memo: str) -> None:
        """Pay money into the bank."""
        ledger.receive(self._state, self._business, _whole(cents, "cents"), ledger.OTHER, clean(memo))

    def add_stock(self, product: str, units: int) -> None:
        """Put goods into storage, at no cost."""
        if _whole(units, "units"):
            machine.take_delivery(self._state, self._business, self._known(product), units, 0)

    def remove_stock(self, product: str, units: int) -> int:
        """Write off units from storage, and then from the machine. Returns how many there were to take."""
        stored = self._business.storage.get(self._known(product), 0)
        from_machine = machine.take_out(self._business, product, max(0, _whole(units, "units") - stored))
        taken = min(units, stored + from_machine)
        machine.write_off(self._state, self._business, product, taken, ledger.OTHER, "stock removed")
        return taken

    def add_event(self, event: Event) -> None:
        """Add an event for every operator. Today's customers are already drawn, so it must start tomorrow or later."""
        if min(event.day, event.announced_day or event.day) <= self.day:
            raise ToolError(f"An event added on day {self.day} must start, and be announced, on a later day.")
        self._state.events.append(event)

    def send_email(self, subject: str, body: str) -> None:
        """Write to this operator's agent."""
        message = Mailing(NEWS_DESK, clean(subject), clean(body))
        self._state.output.append(Notice(self._business.operator, self._state.now, message))

    def random(self, *key: int | str) -> float:
        """A number from 0 to 1. It depends only on the seed, the day and `key`, so a replay gets the same."""
        return uniform(self._state.seed, "plugin", self.day, *key)

    def _known(self, product: str) -> str:
        catalogue = self._state.scenario.catalogue
        if product not in catalogue:
            raise ToolError(f"{product!r} is not the id of a product.{did_you_mean(product, catalogue)}")
        return product


def business_of(shop: Shop) -> Business:
    """For vendsim's own events, which reach further than a user's."""
    return shop._business


def scenario_of(shop: Shop) -> Scenario:
    return shop._state.scenario


def _whole(number: int, name: str) -> int:
    if not isinstance(number, int) or number < 0:
        raise ToolError(f"{name} must be a whole number from 0, not {number!r}")
    return number
