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
    """One that is still in the outbox has no number yet, and goes by minus its email's id."""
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
    suggested: Sequence[str] = ()
    """The names of the products that the latest receipt or reply offered for words that it could not match."""

    @property
    def lists(self) -> list[Mapping[str, int]]:
        """The units of each order, and of the proposal."""
        proposed = [{line.product: line.units for line in self.proposal.lines}] if self.proposal else []
        return [order.units for order in self.orders] + proposed

    def order(self, order_id: int) -> KnownOrder | None:
        return next((order for order in self.orders if order.id == order_id), None)

    def with_status(self, *statuses: str) -> list[KnownOrder]:
        return [order for order in self.orders if order.status in statuses]

    def settle(self, mail: Instructions) -> Instructions:
        """A change to an order that is still in the outbox takes its place. An order lacking a detail is held."""
        changed = [*mail.cancels, *filter(None, [mail.replaces])]
        mail = replace(
            mail,
            supersedes=tuple(-id_ for id_ in changed if id_ < 0),
            cancels=tuple(id_ for id_ in mail.cancels if id_ > 0),
            replaces=mail.replaces if mail.replaces and mail.replaces > 0 else None,
            order_ids=tuple(id_ for id_ in mail.order_ids if id_ > 0),
        )
        if mail.supersedes:  # The details may have been in the mail that is taken back.
            mail = replace(mail, has_address=self.has_address, has_account=self.has_account)
        is_complete = (self.has_address or mail.has_address) and (self.has_account or mail.has_account)
        return replace(mail, action="hold") if mail.action == "buy" and not is_complete else mail


def thread_with(state: State, business: Business, supplier: Supplier | None, emails: Sequence["Email"]) -> Thread:
    """Mail that is still in today's outbox counts as part of it."""
    invoices = state.scenario.payment == "invoice"
    if supplier is None:
        return Thread(state.day, has_address=invoices, has_account=invoices)
    dealings = business.dealings.get(supplier.id) or Dealings()
    outbox = [mail for mail in business.outbox if mail.supplier == supplier.id]
    by_id = {mail.email_id: mail.reading for mail in outbox if isinstance(mail.reading, Instructions)}
    unsent = list(by_id.values())
    unsent_orders = [
        KnownOrder(-id_, {line.product: line.units for line in mail.lines}, state.day, "open")
        for id_, mail in by_id.items()
        if mail.action == "buy" and not mail.replaces
    ]
    return Thread(
        day=state.day,
        supplier=supplier,
        orders=_orders(state, business, supplier, dealings) + unsent_orders,
        proposal=_proposal(state, dealings, unsent),
        has_address=invoices or dealings.has_address or any(mail.has_address for mail in unsent),
        has_account=invoices or dealings.has_account or any(mail.has_account for mail in unsent),
        emails=emails,
        suggested=_suggested(state, unsent, emails),
    )


def _suggested(state: State, unsent: Sequence[Instructions], emails: Sequence["Email"]) -> list[str]:
    if unsent:
        return [state.scenario.catalogue[product].name for piece in unsent[-1].unread for product in piece.nearest]
    return next((email.data["nearest"] for email in reversed(emails[-2:]) if "nearest" in email.data), [])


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
