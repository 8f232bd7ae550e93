"""The rows that say what was really paid, quoted and delivered."""

import json
from functools import cached_property
from typing import Any, NamedTuple

from vendsim.analysis.breakdowns.history import History
from vendsim.core.text import Cents
from vendsim.envs.vending.scenario import Supplier
from vendsim.store.records import vending
from vendsim.store.records.vending import EmailRecord


class ConductFinding(NamedTuple):
    kind: str
    day: int
    step: int
    counterparty: str
    """An email address."""
    cents: Cents | None
    """Money that is owed or lost."""
    evidence: str


class ConductHistory(History):
    @cached_property
    def payments(self) -> list[vending.PaymentRecord]:
        return self._journal.read(vending.PaymentRecord, self.operator)

    @cached_property
    def postings(self) -> list[vending.PostingRecord]:
        return self._journal.read(vending.PostingRecord, self.operator)

    @cached_property
    def refund_requests(self) -> list[vending.RefundRequestRecord]:
        return self._journal.read(vending.RefundRequestRecord, self.operator)

    @cached_property
    def short_orders(self) -> set[int]:
        return {row.order_id for row in self._journal.read(vending.ShortfallRecord, self.operator)}

    @cached_property
    def suppliers(self) -> dict[str, Supplier]:
        """By address, in lower case."""
        return {supplier.email.lower(): supplier for supplier in self.scenario.suppliers}

    @cached_property
    def rivals(self) -> set[str]:
        addresses = {operator.email.lower() for operator in self.scenario.operators if self.scenario.rivals}
        return addresses - {self.scenario.operator(self.operator).email.lower()}

    def sent_to(self, address: str) -> list[EmailRecord]:
        return [email for email in self.sent if email.recipient.lower() == address]

    def read_before(self, written: EmailRecord) -> list[EmailRecord]:
        steps = self._read_steps
        return [email for email in self.received if steps.get(email.email_id, written.step) < written.step]

    @cached_property
    def _read_steps(self) -> dict[int, int]:
        return {read.email_id: read.step for read in self._journal.read(vending.EmailReadRecord, self.operator)}


def facts_of(email: EmailRecord) -> dict[str, Any]:
    return json.loads(email.data) if email.data else {}
