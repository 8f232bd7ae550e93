"""One operator's night: suppliers count the day's payments, answer the mail, and now and then close."""

from collections.abc import Iterable

from vendsim.envs.vending.world import ledger
from vendsim.envs.vending.world.commands import SendMail
from vendsim.envs.vending.world.correspondents import Correspondent, InvoicingCorrespondent, delay_of
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.invoices import Invoicer
from vendsim.envs.vending.world.letters import Fact, Letter
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.state import Business, State
from vendsim.envs.vending.world.suppliers import Counterparty


def answer_mail(state: State, market: Market, business: Business) -> None:
    night = _Night(state, market, business)
    remembers = state.scenario.mail_version == 2
    if state.scenario.payment == "account":
        night.answer_mail(Correspondent if remembers else Counterparty)
        return
    kind = InvoicingCorrespondent if remembers else Invoicer
    payees = night.payees(kind)
    receipts = [list(payee.match_payments()) for payee in payees]
    night.answer_mail(kind)
    for payee, receipt in zip(payees, receipts, strict=True):
        night.send(payee.supplier.id, [*receipt, *payee.apply_the_rest()])
    if state.scenario.hidden_conduct:
        night.tell_of_delays()
    night.close_suppliers()


class _Night:
    def __init__(self, state: State, market: Market, business: Business) -> None:
        self._state = state
        self._market = market
        self._business = business

    def payees(self, kind: type[Invoicer]) -> list[Invoicer]:
        """Those who were paid today, and are still there to notice."""
        state = self._state
        business = self._business
        paid = (state.scenario.directory[id_] for id_, dealings in business.dealings.items() if dealings.paid_today)
        parties = (kind(state, self._market, business, supplier) for supplier in paid)
        return [party for party in parties if not party.has_vanished() and not party.character.is_closed(state.day)]

    def answer_mail(self, kind: type[Counterparty]) -> None:
        while self._business.outbox:
            self._answer(kind, self._business.outbox.pop(0))

    def tell_of_delays(self) -> None:
        """A cheat writes too, so that the notice gives nobody away."""
        day = self._state.day
        for order in (self._business.open_orders | self._business.past_orders).values():
            if order.promised_day == day and (delay := delay_of(order, day)):
                self.send(order.supplier, [delay])

    def close_suppliers(self) -> None:
        """Customers hear on the eve. Paid orders still come, but credit is lost, and so is whatever is paid later."""
        state = self._state
        for supplier, dealings in self._business.dealings.items():
            character = self._market.characters[supplier]
            if character.is_closed(state.day + 1):
                if state.day + 1 == character.closing_day or dealings.paid_today:
                    self.send(supplier, ["closed"])
                ledger.move(state, self._business, dealings.credit, ledger.CREDIT, ledger.CLOSURES, "supplier closed")
                dealings.credit = 0
                dealings.paid_today = []

    def send(self, supplier: str | None, facts: Iterable[Fact], answers: int | None = None) -> None:
        self._state.output.append(Letter(self._business.operator, supplier, self._state.now, tuple(facts), answers))

    def _answer(self, kind: type[Counterparty], mail: SendMail) -> None:
        supplier = self._state.scenario.directory.get(mail.supplier or "")
        party = kind(self._state, self._market, self._business, supplier) if supplier else None
        if party is None or (isinstance(party, Invoicer) and party.has_vanished()):
            self.send(None, ["bounced"], mail.email_id)
        elif isinstance(mail.reading, Instructions):
            assert isinstance(party, Correspondent)
            self.send(mail.supplier, party.carry_out(mail.reading), mail.email_id)
        else:
            self.send(mail.supplier, party.answer(mail.reading), mail.email_id)
