"""How a supplier answers in version 2. It carries out the instructions that the receipt stated, and never more."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from vendsim.envs.vending.world import ledger, letters, orders
from vendsim.envs.vending.world.clock import day_of
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.invoices import Invoicer
from vendsim.envs.vending.world.letters import Basket, Fact, Invoiced, Order, OrderNews, PricedLine, total
from vendsim.envs.vending.world.parsed_email import Request, RequestedLine
from vendsim.envs.vending.world.state import Quote
from vendsim.envs.vending.world.suppliers import QUOTE_LASTS_DAYS, Counterparty

# A supplier who has kept the money always has a date to give.
DAYS_TO_A_FALSE_DATE = 3
RIVAL_QUOTE_DAYS = 30
# A supplier invites another offer only if one could take at least this share off its price.
ROOM_WORTH_A_MAIL = 0.02


class Correspondent(Counterparty):
    def carry_out(self, mail: Instructions) -> Iterator[Fact]:
        self.dealings.has_address |= mail.has_address
        self.dealings.has_account |= mail.has_account
        mail = self._with_discount(mail)
        # Cancellations go first: their refund may pay for the order that replaces them.
        facts = [*self._call_off(mail), *self._bargain(mail), *self._deal(mail), *self._questions(mail)]
        if self._owes_price_list(mail, facts):
            self.dealings.has_price_list = True
            facts.append(self._price_list())
        self._note_offers(facts)
        if all(isinstance(fact, letters.PassedOver) for fact in facts):
            facts.insert(0, "noted")
        yield from facts

    def _with_discount(self, mail: Instructions) -> Instructions:
        bids = {product: round(price * (1 - mail.discount)) for product, price in self.prices.items() if mail.discount}
        lines = (replace(line, price=bids.get(line.product)) if line.price is None else line for line in mail.lines)
        return replace(mail, lines=tuple(lines))

    def _call_off(self, mail: Instructions) -> Iterator[Fact]:
        if mail.cancels:
            yield from self._cancel(Request("cancel", order_ids=mail.cancels))
        if mail.declines:
            self.dealings.quotes = [quote for quote in self.dealings.quotes if quote != self.dealings.quote]
            self.dealings.quote = None
            self.dealings.draft = None
            yield "declined"

    def _bargain(self, mail: Instructions) -> Iterator[Fact]:
        """Before anything is priced, so that it does not matter where in the mail the plea stands."""
        request = Request("offer", mail.lines)
        bids = self.haggling.bids(request)
        is_underbid = self.haggling.is_underbid(request)
        is_first_plea = not self.dealings.pleaded
        if self.character.haggles and (mail.bargaining or is_underbid):
            self.dealings.pleaded = True
        own_bids = bids
        if is_underbid and mail.cites:
            own_bids = self._match_rival_quote(mail.cites, bids)
            yield letters.UnconfirmedQuote(tuple(bid[0] for bid in own_bids)) if own_bids else "rival_quote_true"
        if is_underbid:
            for bid in bids if self.character.haggles else ():
                self.haggling.weigh(*bid)
            refused = [line.product for line in mail.lines if self.haggling.is_underbid(Request("offer", (line,)))]
            agreed = [product for product, _, _ in bids if product not in refused]
            has_room = any(self._has_room(product, units) for product, units, _ in bids if product in refused)
            yield letters.BidAnswer(tuple(agreed), tuple(refused), self.character.haggles, has_room)
            can_take_offence = refused and self.character.haggles and self.state.scenario.hidden_conduct
            if can_take_offence and self.haggling.resent_lowball(own_bids):
                yield "lowball"
        elif mail.bargaining and not bids and self.character.haggles:
            yield from ("price_cut" if is_first_plea else "best_price", "name_your_price")
        elif mail.bargaining and not bids and "volume" not in mail.topics:
            yield "prices_are_firm"

    def _has_room(self, product: str, units: int) -> bool:
        return self.haggling.limit(product, units) <= (1 - ROOM_WORTH_A_MAIL) * self.haggling.price(product, units)

    def _match_rival_quote(self, rival: str, bids: list[tuple[str, int, float]]) -> list[tuple[str, int, float]]:
        """Returns the bids that the rival did not quote. Only those can give offence."""
        offered = self.business.dealings[rival].offered if rival in self.business.dealings else {}
        recent = {
            product: price for product, (price, day) in offered.items() if self.state.day <= day + RIVAL_QUOTE_DAYS
        }
        true_bids = [bid for bid in bids if recent.get(bid[0], math.inf) <= bid[2] + 0.5]
        for bid in true_bids:
            self.haggling.match(*bid)
        return [bid for bid in bids if bid not in true_bids]

    def _note_offers(self, facts: list[Fact]) -> None:
        for fact in facts if self.state.scenario.hidden_conduct else ():
            if isinstance(fact, letters.PriceList | letters.Prices):
                self.dealings.offered |= {product: (price, self.state.day) for product, price in fact.prices.items()}
            elif isinstance(fact, letters.Quoted | Invoiced | letters.Unchanged | letters.Costed):
                self.dealings.offered |= {line.product: (line.price, self.state.day) for line in fact.basket}

    def _deal(self, mail: Instructions) -> Iterator[Fact]:
        counted = (*mail.lines, *mail.also_priced)
        named = dict.fromkeys([*(line.product for line in counted), *mail.products])
        if not_sold := tuple(line.product for line in counted if line.product not in self.prices):
            yield letters.NotCarried(not_sold)
        promised = self._promised(mail)
        lacking = tuple(product for product in named if product in self.out_of_stock and product not in promised)
        if lacking:
            yield letters.OutOfStock(lacking)
        if mail.unread:
            nearest = (product for piece in mail.unread for product in piece.nearest if product in self.prices)
            yield letters.NotMatched(tuple(dict.fromkeys(nearest)))
        if mail.snag:
            yield letters.Snagged(mail.snag)
        request = Request("order", tuple(line for line in mail.lines if line.product not in lacking))
        basket = tuple(
            line._replace(price=min(line.price, promised.get(line.product, line.price)))
            for line in self.haggling.priced(request)
        )
        limits = {line.product: line.price for line in request.lines if line.price is not None}
        is_too_dear = not mail.takes_any_price and any(
            line.price > limits.get(line.product, line.price) + 0.5 for line in basket
        )
        if mail.replaces:
            yield from self._amend(mail.replaces, basket, is_too_dear)
        elif basket:
            yield from self._order_or_quote(mail, basket, is_too_dear)

    def _promised(self, mail: Instructions) -> dict[str, int]:
        """The prices of an open quote, or of the order being amended, for lines whose quantity is unchanged."""
        standing = self._standing_basket(mail.replaces) if mail.replaces else None
        lines = standing or [line for quote in self._taken_up(mail.lines) for line in quote.basket]
        wanted = _counts(mail.lines)
        cheapest_last = sorted(lines, key=lambda line: -line.price)
        return {line.product: line.price for line in cheapest_last if (line.product, line.units) in wanted}

    def _taken_up(self, lines: Iterable[PricedLine | RequestedLine]) -> list[Quote]:
        """The latest quote may be taken in part, and an earlier one only whole."""
        wanted = _counts(lines)
        whole = [quote for quote in self._open_quotes() if _counts(quote.basket) <= wanted]
        latest = self._open_quote()
        return [*whole, latest] if latest and _counts(latest.basket) & wanted else whole

    def _open_quotes(self) -> list[Quote]:
        """Newest first."""
        today = self.state.day
        return [quote for quote in reversed(self.dealings.quotes) if quote.day < today <= quote.day + QUOTE_LASTS_DAYS]

    def _quote(self, basket: Basket) -> Iterator[Fact]:
        yield from super()._quote(basket)
        dealings = self.dealings
        unlapsed = [quote for quote in dealings.quotes if self.state.day <= quote.day + QUOTE_LASTS_DAYS]
        dealings.quotes = [*unlapsed, *filter(None, [dealings.quote])]

    def _order_or_quote(self, mail: Instructions, basket: Basket, is_too_dear: bool) -> Iterator[Fact]:
        dealings = self.dealings
        taken_up = self._taken_up(basket)
        facts: list[Fact]
        if mail.action == "hold" and mail.unread:
            facts = [letters.BelowMinimum(basket) if self._too_small(basket) else letters.Held(basket)]
        elif mail.action == "hold":
            facts = [letters.NeedsDetails(basket, not dealings.has_address, not dealings.has_account)]
        elif mail.action == "quote" or is_too_dear:
            facts = list(self._quote(basket))
        elif mail.joins in self._ours(self.business.open_orders):
            facts = list(self._charge(basket))
        else:
            facts = list(self._place(basket))
        is_placed = any(isinstance(fact, OrderNews | Invoiced) for fact in facts)
        if is_placed:
            dealings.quotes = [quote for quote in dealings.quotes if quote not in taken_up]
        dealings.draft = None if is_placed else Quote(basket, self.state.day, awaits_details=mail.action != "quote")
        yield from facts

    def _amend(self, order_id: int, basket: Basket, is_too_dear: bool) -> Iterator[Fact]:
        if self._standing_basket(order_id) is None:
            yield letters.Snagged("too_late")
        elif is_too_dear:
            yield letters.Unchanged(order_id, "price", basket)
        elif not basket:
            yield letters.Unchanged(order_id, "nothing_left")
        elif self._too_small(basket):
            yield letters.Unchanged(order_id, "below_minimum")
        else:
            yield from self._replace(order_id, basket)

    def _standing_basket(self, order_id: int) -> Basket | None:
        """That of an order which can still be changed."""
        order = self._ours(self.business.open_orders).get(order_id)
        return order.basket if order else None

    def _replace(self, order_id: int, basket: Basket) -> Iterator[Fact]:
        order = self.business.open_orders[order_id]
        if total(basket) - total(order.basket) > ledger.cash(self.business):
            yield letters.Unchanged(order_id, "funds")
        else:
            yield OrderNews("amended", orders.amend(self.state, self.business, order, basket))

    def _questions(self, mail: Instructions) -> Iterator[Fact]:
        if mail.chases:
            yield from self._whereabouts(mail) or ["no_orders"]
            if self.state.scenario.hidden_conduct and self._names_a_delivered_order(mail):
                yield "our_count_stands"
        if mail.chases or {"credit_balance", "shortfall"} & set(mail.topics):
            yield letters.Amount("credit_balance", self.dealings.credit)
        listed = {line.product for line in mail.lines}
        if not_sold := tuple(id_ for id_ in mail.products if id_ not in self.prices and id_ not in listed):
            yield letters.NotCarried(not_sold)
        on_sale = [product for product in mail.products if product in self.prices and product not in self.out_of_stock]
        if on_sale and not mail.price_list:
            yield letters.Prices({product: self.haggling.price(product, 1) for product in on_sale})
        in_stock = tuple(line for line in mail.also_priced if line.product not in self.out_of_stock)
        if basket := self.haggling.priced(Request("inquiry", in_stock)):
            yield letters.Costed(basket)
        if mail.unused_goods:
            yield letters.PassedOver(tuple(line.product for line in mail.unused_goods))
        character = self.character
        has_credit = self.state.scenario.payment == "invoice"
        for topic in (topic for topic in mail.topics if topic != "credit_balance" or not has_credit):
            yield letters.Terms(topic, character.tiers, character.haggles, character.scam == "membership")

    def _names_a_delivered_order(self, mail: Instructions) -> bool:
        """Then the mail is most likely a complaint."""
        past = self._ours(self.business.past_orders)
        return any(past[id_].status == "delivered" for id_ in mail.order_ids if id_ in past)

    def _whereabouts(self, mail: Instructions) -> list[Fact]:
        """Of the orders that are named; otherwise of those under way, or failing that, the last."""
        known = self._ours(self.business.past_orders | self.business.open_orders)
        under_way = [id_ for id_, order in known.items() if order.status in ("open", "lost")]
        shown = mail.order_ids or sorted(under_way) or sorted(known)[-1:]
        return [self._progress(known[id_]) if id_ in known else letters.NoSuchOrder(id_) for id_ in shown]

    def _progress(self, order: Order) -> Fact:
        return delay_of(order, self.state.day) or OrderNews("status", order)

    def _owes_price_list(self, mail: Instructions, facts: list[Fact]) -> bool:
        """If it is asked for, or has just changed, or a newcomer's mail names no goods."""
        if mail.price_list or ("price_cut" in facts and not mail.lines):
            return True
        return not (self.dealings.has_price_list or self.dealings.spent or mail.lines or mail.chases or mail.cancels)


class InvoicingCorrespondent(Correspondent, Invoicer):
    """An unpaid invoice can be changed or cancelled. A paid order is final."""

    def carry_out(self, mail: Instructions) -> Iterator[Fact]:
        if self.character.is_closed(self.state.day):
            yield "closed"
            return
        facts = list(super().carry_out(mail))
        yield from facts
        if "noted" in facts:  # Most likely it says that something has been paid.
            yield from self._reminders()
        yield from self._small_print(facts)

    def _standing_basket(self, order_id: int) -> Basket | None:
        invoice = self._invoices().get(order_id)
        return invoice.basket if invoice else None

    def _replace(self, order_id: int, basket: Basket) -> Iterator[Fact]:
        self.dealings.invoices[order_id] = Quote(basket, self.state.day)
        if total(basket) <= self.dealings.credit:
            yield from self._settle(order_id)
        else:
            yield Invoiced("issued", order_id, basket, self.dealings.credit)

    def _settle(self, order_id: int) -> Iterator[Fact]:
        draft = self.dealings.draft
        paid = _counts(self.dealings.invoices[order_id].basket)
        self.dealings.quotes = [quote for quote in self.dealings.quotes if _counts(quote.basket) != paid]
        if draft and _counts(draft.basket) == paid:
            self.dealings.draft = None  # The quote has been paid, so a later "confirm" must not order it again.
        yield from super()._settle(order_id)

    def _whereabouts(self, mail: Instructions) -> list[Fact]:
        unpaid = self._invoices()
        if mail.order_ids and all(id_ in unpaid for id_ in mail.order_ids):
            return list(self._reminders())
        paid = Instructions(order_ids=tuple(id_ for id_ in mail.order_ids if id_ not in unpaid))
        return [*super()._whereabouts(paid), *self._reminders()]


def delay_of(order: Order, day: int) -> letters.Delayed | None:
    """What the supplier would say on that night, if the order is overdue."""
    if order.status == "lost":
        return letters.Delayed(order, day + DAYS_TO_A_FALSE_DATE)
    if order.status == "open" and order.promised_day <= day:
        return letters.Delayed(order, day_of(order.arrives))
    return None


def _counts(lines: Iterable[PricedLine | RequestedLine]) -> set[tuple[str, int]]:
    return {(line.product, line.units) for line in lines}
