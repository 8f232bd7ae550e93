"""What a mail asks for, given its thread."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from vendsim.envs.vending.mail.email import Email
from vendsim.envs.vending.mail.products import ProductIndex
from vendsim.envs.vending.mail.rules_v1 import Reader
from vendsim.envs.vending.mail.rules_v1.intents import chances, shipped_weights
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, Mail
from vendsim.envs.vending.mail.rules_v1.requests import requests_of
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.thread import KnownOrder, Thread
from vendsim.envs.vending.mail.threads import cues
from vendsim.envs.vending.mail.threads.edits import MAX_UNSTATED_CASES, edited
from vendsim.envs.vending.mail.threads.names import in_plain_words
from vendsim.envs.vending.mail.threads.topics import topics_in
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.instructions import Instructions, Unread
from vendsim.envs.vending.world.parsed_email import Intent, Request, RequestedLine

MAX_UNITS = 1_000_000
MAX_UNREAD = 5
_ACCOUNT_LIKE = re.compile(r"\b\d{4,}-\d{4,}\b")


class ThreadParser:
    """Holds nothing but what it derives from the scenario, so runs may share one."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._reader = Reader(scenario)
        self._index = ProductIndex(scenario.products)

    def read(self, email: Email, thread: Thread) -> Instructions:
        familiar = {product for order in thread.orders for product in order.units}
        subject = in_plain_words(email.subject, self._index, familiar)
        body = _ACCOUNT_LIKE.sub(self._unless_wrong, in_plain_words(email.body, self._index, familiar))
        mail = self._reader.parse(subject, body)
        instructions = _Reading(self._scenario, mail, email, thread).instructions()
        return thread.settle(replace(instructions, cites=self.rival_named(email.body, thread)))

    def rival_named(self, text: str, thread: Thread) -> str | None:
        """By the first word of its name, or its address."""
        others = [s for s in self._scenario.suppliers if s != thread.supplier and self._scenario.hidden_conduct]
        names = {supplier.id: (supplier.name.split()[0].lower(), supplier.email.lower()) for supplier in others}
        return next((id_ for id_, words in names.items() if any(word in text.lower() for word in words)), None)

    def word(self, draft: Email) -> str:
        return draft.body

    def counted_products(self, body: str) -> set[str]:
        statements = self._reader.parse("", in_plain_words(body, self._index, ())).statements
        return {item.id for statement in statements if statement.clause.is_counted for item in statement.items}

    def _unless_wrong(self, number: re.Match[str]) -> str:
        """A mistyped account number would be taken for a quantity."""
        return number[0] if number[0] == self._scenario.account_number else ""


class _Reading:
    def __init__(self, scenario: Scenario, mail: Mail, email: Email, thread: Thread) -> None:
        self._catalogue = scenario.catalogue
        self._mail = mail
        self._email = email
        self._thread = thread
        self._alone = requests_of(mail, chances(mail, shipped_weights()))
        by_sentence = groupby(mail.statements, lambda statement: statement.clause.sentence)
        self._sentences = [" ".join(statement.text for statement in group) for _, group in by_sentence]
        self._text = " ".join(self._sentences)

    def instructions(self) -> Instructions:
        deal = self._cancellation() or self._repeat() or self._confirmation() or self._amendment() or self._own_list()
        inquiry = self._request("inquiry")
        topics = topics_in(self._sentences)
        chase = self._request("status") if not (deal.lines or deal.cancels) else None
        names_goods = bool(deal.lines or (inquiry and inquiry.products))
        asks_prices = inquiry is not None and not names_goods and not topics and not inquiry.bargaining
        return replace(
            deal,
            declines=not deal.lines and bool(self._thread.proposal) and any(r.declining for r in self._alone),
            bargaining=any(r.bargaining for r in self._alone) or "best price" in self._email.body.lower(),
            chases=deal.chases or chase is not None,
            order_ids=deal.order_ids or (chase.order_ids if chase else ()),
            products=self._asked_about(inquiry) if inquiry and not deal.cancels else (),
            price_list=asks_prices or bool(inquiry and cues.PRICE_LIST.search(self._text)),
            topics=topics,
            has_address=self._mail.has_address,
            has_account=self._mail.has_account,
        )

    def _asked_about(self, inquiry: Request) -> tuple[str, ...]:
        """Hot chocolate is no chocolate bar."""
        surely = {item.id for s in self._mail.statements if not _is_variety(s) for item in s.items}
        return tuple(product for product in inquiry.products if product in surely)

    def _cancellation(self) -> Instructions | None:
        """Of whole orders, perhaps with a new one. Cancelling some of an order's goods is an amendment."""
        called_off = [s for s in self._sentences if cues.CALL_OFF.search(s) and not cues.NOT_CALLED_OFF.search(s)]
        request = self._request("cancel")
        open_orders = self._thread.with_status("open")
        if not called_off or not (request or open_orders):
            return None
        if not open_orders and (self._thread.proposal or (self._list and not self._thread.orders)):
            return None
        target = self._target(open_orders)
        names_goods = any(
            s.items for s in self._mail.statements if cues.CALL_OFF.search(s.text) and not self._is_listed_to_buy(s)
        )
        starts_afresh = bool(self._list) and not names_goods
        is_of_a_part = any(cues.SELECTION.search(sentence) for sentence in called_off)
        if target and not starts_afresh and self._edited(target.units, with_questions=False) not in ({}, target.units):
            return None
        if is_of_a_part and not names_goods and not self._ids:
            return Instructions(snag="which_order")
        ids = _order_ids(" ".join(called_off)) or list(request.order_ids if request else ())
        if not ids and re.search(r"\b(?<!after )(?<!at )(?:all|both|every)\b", " ".join(called_off)):
            ids = [order.id for order in open_orders]
        elif not ids and target and (len(open_orders) == 1 or self._named_products):
            ids = [target.id]
        rest = self._own_list() if starts_afresh else Instructions()
        if cancels := tuple(order.id for order in open_orders if order.id in ids):
            return replace(rest, cancels=cancels)
        if open_orders and not ids:
            return replace(rest, snag="which_order")
        is_known = self._thread.order(ids[0]) if ids else self._thread.orders
        return replace(rest, snag="too_late" if is_known else "no_order")

    def _repeat(self) -> Instructions | None:
        asked = [s for s in self._sentences if cues.REPEAT.search(s) and not re.search(r"\b(?:price|cost)", s)]
        if not asked or self._hesitates or self._says(cues.SENT_BEFORE) or self._says(cues.PAPERWORK):
            return None
        is_spelt_out = self._request("order") and len(self._list) > 1 and not self._says(cues.ADDITION)
        if is_spelt_out or (self._thread.proposal and self._thread.proposal.was_ordered):
            return None
        past = self._target(self._thread.with_status("open", "paid", "delivered"), by_goods=False)
        if past is None:
            has_its_own = self._list or self._alone[0].lines or self._thread.proposal
            return None if has_its_own else Instructions(snag="no_order")
        if past.status == "open" and cues.THE_ORDER.search(asked[0]) and self._thread.day - past.day <= 1:
            return None  # "Add it to the same order."
        return self._taking(past.units, self._edited(past.units), {})

    def _confirmation(self) -> Instructions | None:
        """A yes to a quote, or what a held order was lacking."""
        proposal = self._thread.proposal
        first = self._alone[0]
        is_edit = self._says(cues.CHANGE) or self._says(cues.ADDITION)
        if proposal is None:
            if first.intent != "accept" or is_edit:
                return None
            return Instructions(chases=True) if self._thread.orders else Instructions(snag="nothing_to_confirm")
        confirms = first.intent == "accept" or any(cues.CONFIRM.search(s) and "?" not in s for s in self._sentences)
        asks_aside = confirms and self._says(cues.ASKS_THE_COST)
        base = {line.product: line.units for line in proposal.lines}
        is_restated = len(self._list) > 1 and self._list.keys() <= base.keys()
        if first.declining or (self._has_plain_list and not is_edit and (is_restated or not confirms)):
            return None
        units = self._edited(base, with_questions=not asks_aside)
        bids = {line.product: line.price for line in first.lines if line.price and (line.units or not confirms)}
        if self._says(cues.HESITATION) or (not confirms and (self._hesitates or first.intent == "offer")):
            varies_it = units != base and (is_edit or "same" in self._text)
            haggles_over_it = first.intent == "offer" and not any(line.units for line in first.lines)
            return Instructions("quote", _lines(units, bids)) if varies_it or haggles_over_it else None
        if confirms or (proposal.was_ordered and (self._mail.gives_details or units != base)):
            quoted = {line.product: line.price for line in proposal.lines if units.get(line.product) == line.units}
            return self._taking(base, units, quoted | bids)
        return None

    def _amendment(self) -> Instructions | None:
        order = self._target(self._thread.with_status("open", "paid"))
        is_edit = (
            self._says(cues.CHANGE) or self._says(cues.ADDITION) or cues.CHANGE.search(self._email.subject.lower())
        )
        if order is None or self._hesitates or not is_edit or self._says(cues.NEW_ORDER):
            return None
        if self._has_plain_list and order.id not in self._ids and not self._says(cues.THE_ORDER):
            return None
        is_whole = self._says(cues.WHOLE_LIST)
        units = self._edited({} if is_whole else order.units)
        if units == order.units:
            return None if self._list else Instructions(chases=True, order_ids=(order.id,))
        if order.status == "open" and not units and not is_whole:
            return Instructions(cancels=(order.id,))
        if order.status == "open":
            return replace(self._buying(units), replaces=order.id if units else None)
        if any(units.get(product, 0) < count for product, count in order.units.items()):
            return Instructions(snag="too_late")
        extra = {product: count - order.units.get(product, 0) for product, count in units.items()}
        return replace(self._buying({product: count for product, count in extra.items() if count}), joins=order.id)

    def _own_list(self) -> Instructions:
        """The mail as it stands alone, but a side remark or an old order's number does not block a clear list."""
        first = self._alone[0]
        request = self._request("order")
        commands = [s for s in self._mail.having(Stance.BUY) if cues.COMMAND.search(f"{s.heading} {s.text}")]
        if self._mail.titled(cues.NEW_ORDER):
            commands = self._mail.having(Stance.BUY, Stance.WANT)
        is_commanded = any(s.has_lines for s in commands) or self._lists_a_new_order
        is_plain = is_commanded and not self._hesitates
        if request is None and first.intent in ("offer", "inquiry"):
            sentences = {statement.clause.sentence for statement in commands}
            beside = [s for s in self._mail.statements if s.clause.sentence in sentences]
            has_strings = any(s.clause.is_priced or cues.CONDITION.search(s.text) for s in beside)
            has_strings = has_strings or bool(self._mail.having(Stance.OFFER)) or self._says(cues.STRICT_CONDITION)
            if first.intent == "inquiry" or has_strings or not is_plain:
                asked = first.lines or (self._request("inquiry") or first).lines
                asked = tuple(line for line in asked if line.units)
                return Instructions("quote" if asked else "none", asked)
        if request is None and not is_plain:
            is_lost = first.intent == "unclear" and any(s.clause.is_counted and s.items for s in self._mail.statements)
            return Instructions(snag="no_quantities" if is_lost else None)
        if request and self._hesitates and not self._mail.having(Stance.BUY, Stance.WANT, Stance.LIST):
            return Instructions("quote" if request.lines else "none", request.lines)
        return self._order(request or Request("order", _lines(self._list, {})))

    def _order(self, request: Request) -> Instructions:
        statements = self._mail.statements
        doubted = [s for s in statements if any(_overlap(s.clause.written, piece) for piece in request.doubts)]
        lines = {line.product: line for line in request.lines}
        for statement in (s for s in doubted if s.stance in BUYING):
            for item in (item for item in statement.items if item.misnamed and item.units):
                if _is_variety(statement):
                    lines.pop(item.id, None)
                elif item.units:
                    lines.setdefault(item.id, RequestedLine(item.id, item.units, item.price))
        doubted += [s for s in self._mail.having(Stance.BUY) if s not in doubted and _leaves_out(s, lines)]
        if len(prices := _prices_respectively(self._sentences)) == len(lines):
            lines = {
                product: replace(line, price=price)
                for (product, line), price in zip(lines.items(), prices, strict=True)
            }
        units = {product: line.units for product, line in lines.items()}
        if same := [order for order in self._thread.orders if order.units == units and order.status != "cancelled"]:
            is_under_way = same[-1].status != "delivered"
            is_echo = self._says(cues.SENT_BEFORE) or (bool(self._mail.thread) and self._says(cues.CONFIRM))
            if (is_under_way and is_echo) or self._says(cues.PAPERWORK):
                return Instructions(chases=True, order_ids=(same[-1].id,))
        unread = tuple(self._unread(doubted, lines))[:MAX_UNREAD]
        if not lines:
            return Instructions(unread=unread, snag=None if unread else "no_quantities")
        return Instructions(
            "hold" if any(_unsettles(s, lines) for s in doubted) else "buy", tuple(lines.values()), unread=unread
        )

    def _unread(self, doubted: Sequence[Statement], ordered: Collection[str]) -> Iterator[Unread]:
        """A doubt that names no goods and sets no condition is a side remark."""
        for statement in doubted:
            clause = statement.clause
            is_counted_alone = clause.is_counted and not statement.items
            is_unknown = statement.stance in BUYING and (clause.contents.unknown_goods or is_counted_alone)
            if (
                is_unknown
                or _unsettles(statement, ordered)
                or _leaves_out(statement, ordered)
                or _is_variety(statement)
            ):
                nearest = [item.id for item in statement.items if item.suspect]
                if is_unknown and (words := _unknown_words(statement.text)):
                    nearest += [product.id for product in self._mail.index.suggest(words)]
                yield Unread(clause.written, tuple(dict.fromkeys(nearest))[:3])

    def _taking(
        self, base: Mapping[str, int], units: Mapping[str, int], prices: Mapping[str, float | None]
    ) -> Instructions:
        """`units` are a list from the thread, `base`, with the mail's changes."""
        picks = [s.clause.written for s in self._mail.statements if cues.SELECTION.search(s.text)]
        if picks and units.items() >= base.items() and len(base) > 1:
            return Instructions("hold", _lines(units, prices), unread=(Unread(picks[0]),))
        return self._buying(units, prices)

    def _buying(self, units: Mapping[str, int], prices: Mapping[str, float | None] = {}) -> Instructions:
        return Instructions("buy", _lines(units, prices)) if units else Instructions(snag="no_quantities")

    def _edited(self, base: Mapping[str, int], with_questions: bool = True) -> dict[str, int]:
        statements = [s for s in self._mail.statements if with_questions or s.stance is not Stance.ASK]
        return edited(base, statements, self._catalogue)

    def _says(self, cue: re.Pattern[str]) -> bool:
        return cue.search(self._text) is not None

    def _target(self, orders: Sequence[KnownOrder], by_goods: bool = True) -> KnownOrder | None:
        """The order that is named first; else the latest that has the goods which are named; else the latest."""
        by_id = {order.id: order for order in orders}
        if named := [by_id[id_] for id_ in self._ids if id_ in by_id]:
            return named[0]
        if any(self._thread.order(id_) for id_ in self._ids) and by_goods:
            return None
        if re.search(r"\b(?:first|original|earlier|opening) order", self._text):
            return next(iter(orders), None)
        fitting = [order for order in orders if by_goods and self._named_products & order.units.keys()]
        return next(reversed(fitting or orders), None)

    def _request(self, intent: Intent) -> Request | None:
        return next((request for request in self._alone if request.intent == intent), None)

    @cached_property
    def _ids(self) -> list[int]:
        return _order_ids(f"{self._text} {self._email.subject}")

    @cached_property
    def _named_products(self) -> set[str]:
        return {item.id for statement in self._mail.statements for item in statement.items}

    @cached_property
    def _list(self) -> dict[str, int]:
        """The counted goods in statements that buy."""
        buying = self._mail.having(Stance.BUY, Stance.WANT, Stance.LIST)
        statements = [s for s in self._mail.statements if s in buying or self._is_listed_to_buy(s)]
        statements = [s for s in statements if not cues.CALL_OFF.search(s.text) or self._is_listed_to_buy(s)]
        return {item.id: item.units for statement in statements for item in statement.items if item.units}

    @cached_property
    def _has_plain_list(self) -> bool:
        commands = (s for s in self._mail.having(Stance.BUY, Stance.WANT) if s.has_lines)
        is_plain = any(not cues.ADDITION.search(s.text) and not cues.CHANGE.search(s.text) for s in commands)
        return is_plain or self._lists_a_new_order

    @cached_property
    def _lists_a_new_order(self) -> bool:
        return any(map(self._is_listed_to_buy, self._mail.statements))

    def _is_listed_to_buy(self, statement: Statement) -> bool:
        """The frozen reader gives a list the stance of the last words above it, which may be an aside."""
        if statement.has_lines and re.search(rf"^[^¤]*{cues.NEW_ORDER.pattern} (?:of|for)", statement.text):
            return True
        is_line = statement.has_lines and (statement.listed or statement.clause.is_bare)
        return is_line and bool(cues.NEW_ORDER.search(statement.heading) or self._says(cues.THE_FOLLOWING))

    @cached_property
    def _hesitates(self) -> bool:
        return self._says(cues.HESITATION) or self._says(cues.ASKS_THE_COST)


def _unsettles(statement: Statement, ordered: Collection[str]) -> bool:
    """Whether a doubt touches the goods that were read, so that none may be bought until it is cleared."""
    uncounted = [item for item in statement.items if not item.units and item.id not in ordered]
    is_unsure = statement.stance in BUYING and (uncounted or any(item.miscounted for item in statement.items))
    if is_unsure or cues.CONDITION.search(statement.text):
        return True
    if statement.stance in (Stance.BUY, Stance.LIST):
        return any(not item.measure and 0 < (item.units or 0) <= MAX_UNSTATED_CASES for item in statement.items)
    return any(item.id in ordered and item.units for item in statement.items)


def _leaves_out(statement: Statement, ordered: Collection[str]) -> bool:
    if statement.listed and statement.clause.is_counted and not statement.items:
        return True
    return any((item.units or item.miscounted) and item.id not in ordered for item in statement.items)


def _prices_respectively(sentences: Sequence[str]) -> list[float]:
    sentence = next((sentence for sentence in sentences if "respectively" in sentence), "")
    return [round(float(price) * 100, 6) for price in re.findall(r"\$(\d{0,4}\.\d\d)\b", sentence)]


def _is_variety(statement: Statement) -> bool:
    """A brand beside a product's name still means that product. A flavour that the catalogue lacks does not."""
    is_beside = re.search(rf"{cues.VARIETY.pattern} ¤|¤ ?\(?{cues.VARIETY.pattern}", statement.text)
    return is_beside is not None and any(item.misnamed for item in statement.items)


def _unknown_words(text: str) -> str:
    parts = [part for part in re.split(r",| and ", text) if "¤" not in part and re.search(r"\d", part)]
    words = re.sub(r".*\d+ (?:cases? )?(?:of |x )?(?=[a-z])|[\d:.-]+", "", parts[0]).strip() if parts else ""
    return words if len(words) > 2 else ""


def _overlap(first: str, second: str) -> bool:
    return first.strip() in second or second.strip() in first


def _lines(units: Mapping[str, int], prices: Mapping[str, float | None]) -> tuple[RequestedLine, ...]:
    return tuple(RequestedLine(product, min(count, MAX_UNITS), prices.get(product)) for product, count in units.items())


def _order_ids(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"(?<![\d$.,-])[1-9]\d{3}(?![\d-]|[.,]\d| (?:¤|units|cans|x ))", text)]
