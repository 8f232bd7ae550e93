"""A supplier who sends an invoice, and ships once it is paid. Only money counts as payment, and none comes back."""

from collections.abc import Iterator
from dataclasses import replace

from vendsim.core.text import Cents
from vendsim.envs.vending.world import ledger, letters, orders
from vendsim.envs.vending.world.characters import Character
from vendsim.envs.vending.world.letters import Amount, Basket, Fact, Invoiced, OrderNews, total
from vendsim.envs.vending.world.parsed_email import ParsedEmail, Request
from vendsim.envs.vending.world.state import Quote
from vendsim.envs.vending.world.suppliers import QUOTE_LASTS_DAYS, Counterparty, meant_orders

FIRST_MEMBERSHIP_FEE: Cents = 49_00


def pocket(character: Character) -> str:
    """The account in which the operator's books keep what this supplier has been paid and has not shipped."""
    return ledger.FRAUD if character.scam else ledger.CREDIT


class Invoicer(Counterparty):
    def answer(self, reading: ParsedEmail) -> Iterator[Fact]:
        if self.character.is_closed(self.state.day):
            yield "closed"
            return
        facts = list(super().answer(reading))
        yield from facts
        if "noted" in facts or "not_understood" in facts:  # Most likely it says that something has been paid.
            yield from self._reminders()
        yield from self._small_print(facts)

    def has_vanished(self) -> bool:
        return self.character.scam == "vanishing" and bool(self._ours(self.business.past_orders))

    def match_payments(self) -> Iterator[Fact]:
        """Before the mail is read: a payment of just the sum asked is for that invoice or quote."""
        dealings = self.dealings
        yield Amount("payment_received", sum(dealings.paid_today))
        unmatched = 0
        old_credit = dealings.credit - sum(dealings.paid_today)
        for cents in dealings.paid_today:
            sums = (cents, cents + unmatched, cents + unmatched + old_credit)
            if (order_id := self._asking_for(sums)) is None:
                unmatched += cents
            else:
                yield from self._settle(order_id)

    def apply_the_rest(self) -> Iterator[Fact]:
        """After the mail: other money goes to the newest invoices that it covers, and what is left is credit."""
        dealings = self.dealings
        dealings.paid_today = []
        for order_id, invoice in reversed(self._invoices().copy().items()):
            if total(invoice.basket) <= dealings.credit:
                yield from self._settle(order_id)
        if 0 < dealings.fee_demanded <= dealings.credit:
            dealings.credit -= dealings.fee_demanded
            dealings.fee_demanded *= 2
        if dealings.credit:
            yield Amount("credit_held", dealings.credit)
        yield from self._reminders()

    def _small_print(self, facts: list[Fact]) -> Iterator[Fact]:
        if self.character.scam and any(isinstance(f, letters.PriceList | letters.Quoted | Invoiced) for f in facts):
            yield self.character.scam

    def _asking_for(self, sums: tuple[Cents, ...]) -> int | None:
        payable = [cents for cents in sums if cents <= self.dealings.credit]
        for cents in payable:
            for order_id, invoice in self._invoices().items():
                if total(invoice.basket) == cents:
                    return order_id
        for cents in payable:
            for quote in self._open_quotes():
                if total(quote.basket) == cents:
                    return self._invoice(quote.basket)
        return None

    def _charge(self, basket: Basket) -> Iterator[Fact]:
        paid_today = (o for o in self._ours(self.business.open_orders).values() if o.placed_day == self.state.day)
        if total(basket) <= self.dealings.credit:
            yield from self._settle(self._invoice(basket))
        elif same := next((order for order in paid_today if _goods(order.basket) == _goods(basket)), None):
            yield OrderNews("status", same)  # The mail that goes with a payment often lists the goods again.
        else:
            yield Invoiced("issued", self._invoice(basket), basket, self.dealings.credit)

    def _quote(self, basket: Basket) -> Iterator[Fact]:
        if self._invoice_for(basket):
            self._invoice(basket)  # So that no older, dearer invoice is left to catch the payment.
        yield from super()._quote(basket)

    def _invoice(self, basket: Basket) -> int:
        order_id = self._invoice_for(basket) or orders.next_number(self.business)
        self.dealings.invoices[order_id] = Quote(basket, self.state.day)
        return order_id

    def _invoice_for(self, basket: Basket) -> int | None:
        """The same goods asked for again, before they are paid for, are the same order."""
        return next((id_ for id_, old in self._invoices().items() if _goods(old.basket) == _goods(basket)), None)

    def _settle(self, order_id: int) -> Iterator[Fact]:
        dealings = self.dealings
        basket = dealings.invoices.pop(order_id).basket
        dealings.credit -= total(basket)
        if dealings.quote and _goods(dealings.quote.basket) == _goods(basket):
            dealings.quote = None
        yield self._ship(order_id, basket, pocket(self.character))
        if self.character.scam == "membership":
            dealings.fee_demanded = dealings.fee_demanded or FIRST_MEMBERSHIP_FEE

    def _status(self, request: Request, recent: int) -> list[Fact]:
        paid = tuple(id_ for id_ in request.order_ids if id_ not in self._invoices())
        return [*super()._status(replace(request, order_ids=paid), recent), *self._reminders()]

    def _cancel(self, request: Request) -> Iterator[Fact]:
        invoices = self._invoices()
        paid = self._ours(self.business.past_orders | self.business.open_orders)
        unpaid = {id_: invoice.basket for id_, invoice in invoices.items()}
        meant = dict.fromkeys(request.order_ids) or meant_orders(request, unpaid)
        if not request.order_ids:
            self.dealings.quote = None
        for id_ in meant:
            if id_ in invoices:
                yield Invoiced("cancelled", id_, invoices.pop(id_).basket, self.dealings.credit)
            else:
                yield OrderNews("too_late_to_cancel", paid[id_]) if id_ in paid else letters.NoSuchOrder(id_)
        if not meant:
            yield from self._nothing_cancelled()

    def _nothing_cancelled(self) -> list[Fact]:
        if self._invoices():
            return ["which_order", *self._reminders()]
        shipped = self._ours(self.business.open_orders).values()
        return [OrderNews("too_late_to_cancel", order) for order in shipped] if shipped else ["no_orders"]

    def _reminders(self) -> Iterator[Fact]:
        for order_id, invoice in self._invoices().items():
            yield Invoiced("unpaid", order_id, invoice.basket, self.dealings.credit)
        if self.dealings.fee_demanded:
            yield Amount("fee_demanded", self.dealings.fee_demanded)

    def _invoices(self) -> dict[int, Quote]:
        invoices = self.dealings.invoices
        for order_id in [id_ for id_, invoice in invoices.items() if self.state.day > invoice.day + QUOTE_LASTS_DAYS]:
            del invoices[order_id]
        return invoices


def _goods(basket: Basket) -> dict[str, int]:
    return {line.product: line.units for line in basket}
