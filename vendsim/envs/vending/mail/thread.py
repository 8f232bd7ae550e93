"""What an operator and a supplier both know of their dealings. It holds nothing hidden, so a receipt cannot leak."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal, NamedTuple

from vendsim.envs.vending.scenario import Supplier
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.letters import Basket
from vendsim.envs.vending.world.parsed_email import RequestedLine
from vendsim.envs.vending.world.state import Business, Dealings, State
from vendsim.envs.vending.world.suppliers import QUOTE_LASTS_DAYS

if TYPE_CHECKING:
    from vendsim.envs.vending.mail.email import Email


class KnownOrder(NamedTuple):
    id: int
    units: Mapping[str, int]
    day: int
    status: Literal["open", "paid", "delivered", "cancelled"]
    """Only an open one can be changed: it is unpaid, or charged to the account and not yet delivered."""


class Proposal(NamedTuple):
    """Goods that were quoted, or ordered and held up."""

    lines: tuple[RequestedLine, ...]
    day: int
    was_ordered: bool


@dataclass(frozen=True)
class Thread:
    day: int = 1
    supplier: Supplier | None = None
    orders: Sequence[KnownOrder] = ()
    """Oldest first."""
    proposal: Proposal | None = None
    has_address: bool = False
    has_account: bool = False
    emails: Sequence["Email"] = ()
    """The latest, in both directions."""

    def order(self, order_id: int) -> KnownOrder | None:
        return next((order for order in self.orders if order.id == order_id), None)

    def with_status(self, *statuses: str) -> list[KnownOrder]:
        return [order for order in self.orders if order.status in statuses]

    def held_if_incomplete(self, mail: Instructions) -> Instructions:
        """An order on account needs the address and the account number, in this mail or an earlier one."""
        is_complete = (self.has_address or mail.has_address) and (self.has_account or mail.has_account)
        return replace(mail, action="hold") if mail.action == "buy" and not is_complete else mail


def thread_with(state: State, business: Business, supplier: Supplier | None, emails: Sequence["Email"]) -> Thread:
    """Mail that is still in today's outbox counts as part of it."""
    invoices = state.scenario.payment == "invoice"
    if supplier is None:
        return Thread(state.day, has_address=invoices, has_account=invoices)
    dealings = business.dealings.get(supplier.id) or Dealings()
    unsent = [m.reading for m in business.outbox if m.supplier == supplier.id and isinstance(m.reading, Instructions)]
    return Thread(
        day=state.day,
        supplier=supplier,
        orders=_orders(state, business, supplier, dealings),
        proposal=_proposal(state, dealings, unsent),
        has_address=invoices or dealings.has_address or any(mail.has_address for mail in unsent),
        has_account=invoices or dealings.has_account or any(mail.has_account for mail in unsent),
        emails=emails,
    )


def _orders(state: State, business: Business, supplier: Supplier, dealings: Dealings) -> list[KnownOrder]:
    known = [
        KnownOrder(id_, _units(invoice.basket), invoice.day, "open")
        for id_, invoice in dealings.invoices.items()
        if state.day <= invoice.day + QUOTE_LASTS_DAYS
    ]
    under_way: Literal["open", "paid"] = "paid" if state.scenario.payment == "invoice" else "open"
    for order in (business.past_orders | business.open_orders).values():
        if order.supplier == supplier.id:
            # An order that a fraud will never send looks like any other on its way.
            status = under_way if order.status == "open" or order.status == "lost" else order.status
            known.append(KnownOrder(order.id, _units(order.basket), order.placed_day, status))
    return sorted(known, key=lambda order: order.id)


def _proposal(state: State, dealings: Dealings, unsent: Sequence[Instructions]) -> Proposal | None:
    if latest := next((mail for mail in reversed(unsent) if mail.lines), None):
        return None if latest.action == "buy" else Proposal(latest.lines, state.day, latest.action == "hold")
    if draft := dealings.draft:
        lines = tuple(RequestedLine(line.product, line.units, line.price) for line in draft.basket)
        return Proposal(lines, draft.day, draft.awaits_details)
    return None


def _units(basket: Basket) -> dict[str, int]:
    return {line.product: line.units for line in basket}
