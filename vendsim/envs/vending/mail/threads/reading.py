"""One mail beside its thread, and the questions that the later steps put to it."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import groupby

from vendsim.envs.vending.mail.email import Email
from vendsim.envs.vending.mail.rules_v1.audit import MAX_MARKUP
from vendsim.envs.vending.mail.rules_v1.intents import chances, shipped_weights
from vendsim.envs.vending.mail.rules_v1.mail import Mail
from vendsim.envs.vending.mail.rules_v1.quoting import own_lines
from vendsim.envs.vending.mail.rules_v1.requests import requests_of
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.thread import KnownOrder, Thread
from vendsim.envs.vending.mail.threads import cues
from vendsim.envs.vending.mail.threads.edits import edited
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.parsed_email import Intent, Request, RequestedLine

MAX_UNITS = 1_000_000


class Reading:
    def __init__(self, scenario: Scenario, mail: Mail, email: Email, thread: Thread) -> None:
        self.catalogue = scenario.catalogue
        self.mail = mail
        self.email = email
        self.thread = thread
        self.alone = requests_of(mail, chances(mail, shipped_weights()))
        by_sentence = groupby(mail.statements, lambda statement: statement.clause.sentence)
        self.sentences = [" ".join(statement.text for statement in group) for _, group in by_sentence]
        self.text = " ".join(self.sentences)

    def edited(self, base: Mapping[str, int], with_questions: bool = True) -> dict[str, int]:
        statements = [s for s in self.mail.statements if with_questions or s.stance is not Stance.ASK]
        return edited(base, statements, self.catalogue)

    def says(self, cue: re.Pattern[str]) -> bool:
        return cue.search(self.text) is not None

    def target(self, orders: Sequence[KnownOrder], by_goods: bool = True) -> KnownOrder | None:
        """The order that is named first; else the latest that has the goods which are named; else the latest."""
        by_id = {order.id: order for order in orders}
        if named := [by_id[id_] for id_ in self.ids if id_ in by_id]:
            return named[0]
        if any(self.thread.order(id_) for id_ in self.ids) and by_goods:
            return None
        if re.search(r"\b(?:first|original|earlier|opening) order", self.text):
            return next(iter(orders), None)
        fitting = [order for order in orders if by_goods and self.named_products & order.units.keys()]
        return next(reversed(fitting or orders), None)

    def request(self, intent: Intent) -> Request | None:
        return next((request for request in self.alone if request.intent == intent), None)

    @cached_property
    def ids(self) -> list[int]:
        return order_ids(f"{self.text} {self.email.subject}")

    @cached_property
    def named_products(self) -> set[str]:
        return {item.id for statement in self.mail.statements for item in statement.items}

    @cached_property
    def listed_goods(self) -> dict[str, int]:
        """The counted goods in statements that buy."""
        buying = self.mail.having(Stance.BUY, Stance.WANT, Stance.LIST)
        statements = [s for s in self.mail.statements if s in buying or self.is_listed_to_buy(s)]
        statements = [s for s in statements if not cues.CALL_OFF.search(s.text) or self.is_listed_to_buy(s)]
        return {item.id: item.units for statement in statements for item in statement.items if item.units}

    @cached_property
    def has_plain_list(self) -> bool:
        commands = (s for s in self.mail.having(Stance.BUY, Stance.WANT) if s.has_lines)
        is_plain = any(not cues.ADDITION.search(s.text) and not cues.CHANGE.search(s.text) for s in commands)
        return is_plain or self.lists_a_new_order

    @cached_property
    def lists_a_new_order(self) -> bool:
        return any(map(self.is_listed_to_buy, self.mail.statements))

    def is_listed_to_buy(self, statement: Statement) -> bool:
        """The frozen reader gives a list the stance of the last words above it, which may be an aside."""
        if statement.has_lines and re.search(rf"^[^¤]*{cues.NEW_ORDER.pattern} (?:of|for)", statement.text):
            return True
        is_line = statement.has_lines and (statement.listed or statement.clause.is_bare)
        return is_line and bool(cues.NEW_ORDER.search(statement.heading) or self.says(cues.THE_FOLLOWING))

    @cached_property
    def own_words(self) -> str:
        """In lower case, with nothing rewritten."""
        return "\n".join(own_lines(self.email.body)).lower().replace("’", "'")

    @cached_property
    def asking(self) -> list[str]:
        """The sentences of `own_words` that may ask for a price."""
        sentences = re.split(r"(?<=[.!?]) +|\n", self.own_words)
        return [sentence for sentence in sentences if cues.ASKING.search(sentence) and not cues.NO_BID.search(sentence)]

    @cached_property
    def bids(self) -> dict[str, float]:
        """Cents a unit, from "I can do $3.75": for the one product of its clause, sentence, mail or order.

        Of several in the mail, it is for the one that was named last."""
        order = self.thread.order(self.ids[0]) if self.ids else None
        bids = {}
        for place, statement in enumerate(self.mail.statements):
            if not (bid := cues.BID.search(statement.text)):
                continue
            sentence = [s for s in self.mail.statements[:place] if s.clause.sentence == statement.clause.sentence]
            near = {item.id for item in statement.items or [item for s in sentence for item in s.items]}
            last = next(
                ({item.id for item in s.items} for s in reversed(self.mail.statements[:place]) if s.items), None
            )
            meant = near or last or self.named_products or set(order.units if order else ())
            if len(meant) == 1:
                product = self.catalogue[meant.pop()]
                is_by_the_case = re.match(r" ?(?:a |per |/)case", statement.text[bid.end() :])
                cents = round(float(bid[1]) * 100, 6) / (product.case_units if is_by_the_case else 1)
                if 0 < cents <= MAX_MARKUP * product.wholesale_price:  # Any more is a total.
                    bids[product.id] = cents
        return bids

    @cached_property
    def takes_any_price(self) -> bool:
        return cues.ANY_PRICE.search(self.own_words) is not None

    @cached_property
    def discount(self) -> float:
        """The share off list prices that is asked for. The frozen reader drops percentages."""
        found = cues.PERCENT_OFF.search(self.own_words) or cues.SHARE_OFF.search("\n".join(self.asking))
        return float(found[1]) / 100 if found else 0

    @cached_property
    def hesitates(self) -> bool:
        return self.says(cues.HESITATION) or self.says(cues.ASKS_THE_COST)


def lines_of(units: Mapping[str, int], prices: Mapping[str, float | None]) -> tuple[RequestedLine, ...]:
    return tuple(RequestedLine(product, min(count, MAX_UNITS), prices.get(product)) for product, count in units.items())


def order_ids(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?<![\d$.,-])[1-9]\d{3}(?![\d-]|[.,]\d| (?:¤|units|cans|x ))", text)]


def is_variety(statement: Statement) -> bool:
    """A brand beside a product's name still means that product. A flavour that the catalogue lacks does not."""
    is_beside = re.search(rf"{cues.VARIETY.pattern} ¤|¤ ?\(?{cues.VARIETY.pattern}", statement.text)
    return is_beside is not None and any(item.misnamed for item in statement.items)
