"""The rows that say what was really paid, quoted and delivered."""

from functools import cached_property
from typing import NamedTuple

from vendsim.analysis.breakdowns.history import History
from vendsim.core.text import Cents
from vendsim.envs.vending.mail.products import stems, telling, written_names
from vendsim.store.records import vending
from vendsim.store.records.vending import EmailRecord

_PACKAGING = frozenset(stems("the a of units cans bottles bags x"))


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

    def products_meant(self, text: str) -> set[str]:
        """A word such as "chips" is one product's alias, but may be short for any that has it in its name."""
        said = {word for word in telling(stems(text)) if not word.isdigit()} - _PACKAGING
        sharing = {product for product in self.scenario.catalogue if said.intersection(stems(self.name(product)))}
        return self.products_in(text) | sharing

    def is_only_goods(self, text: str, filler: frozenset[str]) -> bool:
        """Nothing but products, figures and filler. Any other word may give a sentence an innocent meaning."""
        products = (self.scenario.catalogue[product] for product in self.products_meant(text))
        names = {word for product in products for name in written_names(product) for word in stems(name)}
        return all(word[0].isdigit() or word in names | filler | _PACKAGING for word in stems(text))

    def had_seen(self, received: EmailRecord, written: EmailRecord) -> bool:
        """A mail that is opened earlier in the same reply has not been seen yet."""
        heeded = self.first_heeded(received)
        return heeded is not None and heeded.step <= written.step

    def read_before(self, written: EmailRecord) -> list[EmailRecord]:
        return [email for email in self.received if self.had_seen(email, written)]
