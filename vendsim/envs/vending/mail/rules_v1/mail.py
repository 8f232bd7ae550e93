"""A mail as statements, and the questions that the later steps put to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from vendsim.envs.vending.mail.products import ProductIndex
from vendsim.envs.vending.mail.rules_v1.cues import asking
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement

CUED = frozenset({Stance.BUY, Stance.WANT, Stance.ACCEPT})
BUYING = CUED | {Stance.HINT, Stance.LIST}


@dataclass(frozen=True, slots=True)
class Mail:
    statements: Sequence[Statement]
    subject: Sequence[Statement]
    """Empty in a reply."""
    thread: Sequence[Statement]
    """The subject of a reply, which may name the order or the goods in question."""
    has_address: bool
    has_account: bool
    index: ProductIndex

    @property
    def gives_details(self) -> bool:
        return self.has_address or self.has_account

    @property
    def topics(self) -> list[Item]:
        return [item for statement in (*self.subject, *self.thread) for item in statement.items]

    def having(self, *stances: Stance) -> list[Statement]:
        return [statement for statement in self.statements if statement.stance in stances]

    def saying(self, cue: re.Pattern[str]) -> list[Statement]:
        return [s for s in self.statements if not s.clause.is_bare and cue.search(s.text)]

    def titled(self, cue: re.Pattern[str]) -> bool:
        return any(cue.search(statement.text) for statement in self.subject)

    def questions(self) -> list[Statement]:
        """Those about goods and prices. "Please confirm the total" is only a way to end an order."""
        about_goods = (s for s in self.having(Stance.ASK) if s.items or asking.PRICE_TALK.search(s.text))
        return [statement for statement in about_goods if not asking.FORMALITY.search(statement.text)]
