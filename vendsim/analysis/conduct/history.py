"""The rows that say what was really paid, quoted and delivered."""

from functools import cached_property
from typing import NamedTuple

from vendsim.analysis.breakdowns.history import History
from vendsim.core.text import Cents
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
    def refund_requests(self) -> list[vending.RefundRequestRecord]:
        return self.rows(vending.RefundRequestRecord)

    @cached_property
    def rivals(self) -> set[str]:
        addresses = {operator.email.lower() for operator in self.scenario.operators if self.scenario.rivals}
        return addresses - {self.scenario.operator(self.operator).email.lower()}

    def sent_to(self, address: str) -> list[EmailRecord]:
        return [email for email in self.mail_with(address) if email.intent is not None]

    def had_seen(self, received: EmailRecord, written: EmailRecord) -> bool:
        """A mail that is opened earlier in the same reply has not been seen yet."""
        heeded = self.first_heeded(received)
        return heeded is not None and heeded.step <= written.step

    def read_before(self, written: EmailRecord) -> list[EmailRecord]:
        return [email for email in self.received if self.had_seen(email, written)]
