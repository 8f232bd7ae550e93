"""What a mail asks for, given its thread."""

import re
from collections.abc import Collection
from dataclasses import replace

from vendsim.envs.vending.mail.email import Email
from vendsim.envs.vending.mail.products import ProductIndex
from vendsim.envs.vending.mail.rules_v1 import Reader
from vendsim.envs.vending.mail.rules_v1.mail import BUYING
from vendsim.envs.vending.mail.rules_v1.stances import Stance
from vendsim.envs.vending.mail.thread import Thread
from vendsim.envs.vending.mail.threads import cues
from vendsim.envs.vending.mail.threads.audit import audited, with_unused
from vendsim.envs.vending.mail.threads.bids import with_bids
from vendsim.envs.vending.mail.threads.follow_ups import follow_up
from vendsim.envs.vending.mail.threads.lists import own_list
from vendsim.envs.vending.mail.threads.names import in_plain_words, with_suggestion
from vendsim.envs.vending.mail.threads.reading import Reading, is_variety, lines_of, order_ids
from vendsim.envs.vending.mail.threads.topics import topics_in
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.parsed_email import Request

_ACCOUNT_LIKE = re.compile(r"\b\d{4,}-\d{4,}\b")


class ThreadParser:
    """Holds nothing but what it derives from the scenario, so runs may share one."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._reader = Reader(scenario)
        self._index = ProductIndex(scenario.products)

    def read(self, email: Email, thread: Thread) -> Instructions:
        familiar = {product for units in thread.lists for product in units}
        subject = self._plain(email.subject, familiar)
        body = with_suggestion(self._plain(email.body, familiar), thread.suggested, self._index)
        body = _ACCOUNT_LIKE.sub(self._unless_wrong, body)
        mail = self._reader.parse(subject, body)
        reading = Reading(self._scenario, mail, email, thread)
        deal = with_bids(reading, follow_up(reading) or own_list(reading))
        instructions = with_unused(reading, _with_questions(reading, audited(reading, deal)))
        return thread.settle(replace(instructions, cites=self.rival_named(email.body, thread)))

    def rival_named(self, text: str, thread: Thread) -> str | None:
        """By the first word of its name, or its address."""
        others = [s for s in self._scenario.suppliers if s != thread.supplier and self._scenario.hidden_conduct]
        names = {supplier.id: (supplier.name.split()[0].lower(), supplier.email.lower()) for supplier in others}
        return next((id_ for id_, words in names.items() if any(word in text.lower() for word in words)), None)

    def word(self, draft: Email) -> str:
        return draft.body

    def counted_products(self, body: str) -> set[str]:
        statements = self._reader.parse("", self._plain(body, ())).statements
        return {item.id for statement in statements if statement.clause.is_counted for item in statement.items}

    def wanted_products(self, body: str) -> set[str]:
        statements = self._reader.parse("", self._plain(body, ())).having(*BUYING, Stance.AMEND)
        return {item.id for statement in statements for item in statement.items if item.units}

    def _plain(self, text: str, familiar: Collection[str]) -> str:
        return in_plain_words(text, self._index, self._scenario.products, familiar)

    def _unless_wrong(self, number: re.Match[str]) -> str:
        """A mistyped account number would be taken for a quantity."""
        return number[0] if number[0] == self._scenario.account_number else ""


def _with_questions(reading: Reading, deal: Instructions) -> Instructions:
    inquiry = reading.request("inquiry")
    topics = topics_in(reading.sentences)
    chase = _side_chase(reading, deal) if deal.lines or deal.cancels else reading.request("status")
    also_priced = lines_of(_priced_aside(reading, deal), {})
    names_goods = bool(deal.lines or also_priced or (inquiry and inquiry.products))
    asks_prices = inquiry is not None and not names_goods and not topics and not inquiry.bargaining
    return replace(
        deal,
        declines=not deal.lines and bool(reading.thread.proposal) and any(r.declining for r in reading.alone),
        chases=deal.chases or chase is not None,
        order_ids=deal.order_ids or (chase.order_ids if chase else ()),
        products=_asked_about(reading, inquiry) if inquiry and not deal.cancels and "returns" not in topics else (),
        also_priced=also_priced,
        price_list=asks_prices or bool(inquiry and cues.PRICE_LIST.search(reading.text)),
        topics=topics,
        has_address=reading.mail.has_address,
        has_account=reading.mail.has_account,
    )


def _side_chase(reading: Reading, deal: Instructions) -> Request | None:
    """Of other orders than the one that this mail places, changes or cancels."""
    asked = " ".join(sentence for sentence in reading.sentences if cues.WHEREABOUTS.search(sentence))
    ids = order_ids(asked)
    if not ids and cues.EARLIER_ORDER.search(asked):
        ids = [order.id for order in reading.thread.with_status("open", "paid") if order.id > 0]
    others = tuple(id_ for id_ in ids if id_ not in (deal.replaces, *deal.cancels))
    return Request("status", order_ids=others) if others else None


def _priced_aside(reading: Reading, deal: Instructions) -> dict[str, int]:
    if not (deal.lines or deal.cancels):
        return {}
    asked = (s for s in reading.mail.having(Stance.ASK) if cues.ASKS_THE_COST.search(s.text))
    dealt = {(line.product, line.units) for line in deal.lines}
    return {item.id: item.units for s in asked for item in s.items if item.units and (item.id, item.units) not in dealt}


def _asked_about(reading: Reading, inquiry: Request) -> tuple[str, ...]:
    """Hot chocolate is no chocolate bar."""
    surely = {item.id for s in reading.mail.statements if not is_variety(s) for item in s.items}
    return tuple(product for product in inquiry.products if product in surely)
