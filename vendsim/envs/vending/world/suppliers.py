"""How a supplier answers one email. Only a firm, complete and understood order is ever charged."""

from collections.abc import Iterator
from dataclasses import replace

from vendsim.envs.vending.scenario import Supplier
from vendsim.envs.vending.world import calendar, ledger, letters, orders
from vendsim.envs.vending.world.haggling import Haggling
from vendsim.envs.vending.world.letters import Basket, Fact, Order, OrderNews, total
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.parsed_email import ParsedEmail, Request
from vendsim.envs.vending.world.state import Business, Dealings, Quote, State

QUOTE_LASTS_DAYS = 14
RECENT_ORDERS = 3
CREEP_AN_ORDER = 0.06
MAX_CREEP = 1.8


class Counterparty:
    """One supplier, dealing with one operator."""

    def __init__(self, state: State, market: Market, business: Business, supplier: Supplier) -> None:
        self.state = state
        self.business = business
        self.supplier = supplier
        self.prices = calendar.list_prices(state, market, supplier.id)
        self.out_of_stock = calendar.out_of_stock(state, market, supplier.id)
        self.character = market.characters[supplier.id]
        self.dealings = business.dealings.setdefault(supplier.id, Dealings())
        if self.dealings.creep != 1:
            self.prices = {product: round(price * self.dealings.creep) for product, price in self.prices.items()}
        self.haggling = Haggling(self.character, self.prices, self.dealings)

    def answer(self, reading: ParsedEmail) -> Iterator[Fact]:
        self.dealings.has_address |= reading.has_address
        self.dealings.has_account |= reading.has_account
        if (held := self._order_completed_by(reading)) is not None:
            yield from self._place(held)
            return
        yield from self._hear_plea(reading)
        # Cancellations go first: their refund may pay for the order that replaces them.
        for request in sorted(reading.requests, key=lambda request: request.intent != "cancel"):
            if request.declining:
                self.dealings.quote = None
            yield from self._answer(request)

    def _hear_plea(self, reading: ParsedEmail) -> Iterator[Fact]:
        """Before anything is priced, so that it does not matter where in the mail the plea stands."""
        pleas = [request for request in reading.requests if request.bargaining or self.haggling.is_underbid(request)]
        if pleas and self.character.haggles:
            is_first = not self.dealings.pleaded
            self.dealings.pleaded = True
            if not any(line.price is not None for plea in pleas for line in plea.lines):
                yield from ("price_cut" if is_first else "best_price", "name_your_price")

    def _weigh_bids(self, request: Request) -> Iterator[Fact]:
        if not self.haggling.is_underbid(request):
            return
        if not self.character.haggles:
            yield "price_is_higher"
            return
        for bid in self.haggling.bids(request):
            self.haggling.weigh(*bid)
        yield "counter_offer" if self.haggling.is_underbid(request) else "offer_agreed"

    def _answer(self, request: Request) -> Iterator[Fact]:
        if lacking := tuple(line.product for line in request.lines if line.product in self.out_of_stock):
            yield letters.OutOfStock(lacking)
            request = replace(request, lines=tuple(line for line in request.lines if line.product not in lacking))
            if not request.lines and request.intent in ("order", "offer"):
                return
        match request.intent:
            case "order":
                yield from self._take_order(request)
            case "offer" | "inquiry":
                yield from self._inform(request)
            case "accept":
                quote = self._open_quote()
                yield from self._place(quote.basket) if quote else ["no_quote", *self._status(request, recent=0)]
            case "status":
                yield from self._status(request, RECENT_ORDERS) or ["no_orders"]
            case "cancel":
                yield from self._cancel(request)
            case "other":
                yield "noted"
            case "unclear":
                yield from ("not_understood", self._price_list())

    def _take_order(self, request: Request) -> Iterator[Fact]:
        yield from self._reservations(request)
        basket = self.haggling.priced(request)
        if not request.lines and not request.doubts:
            yield "needs_quantities"
        if basket and not request.doubts and not self.haggling.is_underbid(request):
            yield from self._place(basket)
        elif basket:
            yield from self._quote(basket)
        if request.doubts or not basket:
            yield self._price_list()

    def _inform(self, request: Request) -> Iterator[Fact]:
        yield from self._reservations(request)
        pushes = request.bargaining or (request.intent == "offer" and self.haggling.is_underbid(request))
        if pushes and not self.character.haggles:
            yield "prices_are_firm"
        if basket := self.haggling.priced(request) or (self.haggling.requoted() if pushes else ()):
            yield from self._quote(basket)
        if request.intent == "inquiry" or not basket:
            yield self._price_list()

    def _price_list(self) -> Fact:
        prices = {
            product: self.haggling.price(product, 1) for product in self.prices if product not in self.out_of_stock
        }
        return letters.PriceList(prices, self.character.tiers)

    def _reservations(self, request: Request) -> Iterator[Fact]:
        named = dict.fromkeys([*(line.product for line in request.lines), *request.products])
        if missing := tuple(product for product in named if product not in self.prices):
            yield letters.NotCarried(missing)
        if request.doubts:
            yield letters.Doubts(request.doubts)
        yield from self._weigh_bids(request)

    def _quote(self, basket: Basket) -> Iterator[Fact]:
        if self._too_small(basket):
            self.dealings.quote = None
            yield letters.BelowMinimum(basket)
        else:
            self.dealings.quote = Quote(basket, self.state.day)
            yield letters.Quoted(basket, self.dealings.credit)

    def _place(self, basket: Basket) -> Iterator[Fact]:
        self.dealings.quote = None
        yield from [letters.BelowMinimum(basket)] if self._too_small(basket) else self._charge(basket)

    def _charge(self, basket: Basket) -> Iterator[Fact]:
        dealings = self.dealings
        if not (dealings.has_address and dealings.has_account):
            dealings.quote = Quote(basket, self.state.day, awaits_details=True)
            yield letters.NeedsDetails(basket, not dealings.has_address, not dealings.has_account)
        elif total(basket) > ledger.cash(self.business):
            dealings.quote = Quote(basket, self.state.day)
            yield letters.ChargeDeclined(basket)
        else:
            yield self._ship(orders.next_number(self.business), basket, ledger.BANK)

    def _ship(self, order_id: int, basket: Basket, paid_from: str) -> Fact:
        self.dealings.spent += total(basket)
        if calendar.conduct_of(self.state, self.supplier.id) == "creeps":
            self.dealings.creep = min(MAX_CREEP, self.dealings.creep + CREEP_AN_ORDER)
            self.dealings.deals.clear()
        order = orders.dispatch(self.state, self.supplier, self.character, order_id, basket)
        orders.place(self.state, self.business, order, paid_from)
        return OrderNews("confirmed", order)

    def _status(self, request: Request, recent: int) -> list[Fact]:
        open_orders = self._ours(self.business.open_orders)
        past = self._ours(self.business.past_orders)
        known = past | open_orders
        shown = dict.fromkeys([*request.order_ids, *open_orders, *list(reversed(past))[:recent]])
        return [self._progress(known[id_]) if id_ in known else letters.NoSuchOrder(id_) for id_ in shown]

    def _progress(self, order: Order) -> Fact:
        is_late = order.status in ("open", "lost") and order.promised_day <= self.state.day
        return OrderNews("late" if is_late else "status", order)

    def _cancel(self, request: Request) -> Iterator[Fact]:
        open_orders = self._ours(self.business.open_orders)
        past = self._ours(self.business.past_orders)
        meant = dict.fromkeys(request.order_ids) or meant_orders(
            request, {id_: o.basket for id_, o in open_orders.items()}
        )
        if not request.order_ids:
            self.dealings.quote = None
        for order_id in meant:
            if order_id in open_orders:
                yield OrderNews("cancelled", orders.cancel(self.state, self.business, open_orders[order_id]))
            else:
                yield (
                    OrderNews("too_late_to_cancel", past[order_id])
                    if order_id in past
                    else letters.NoSuchOrder(order_id)
                )
        if not meant:
            yield "which_order" if open_orders else "no_orders"
            yield from self._status(request, recent=0 if open_orders else 1)

    def _order_completed_by(self, reading: ParsedEmail) -> Basket | None:
        quote = self._open_quote()
        gives_details = reading.has_address or reading.has_account
        asks_no_more = all(r.intent in ("other", "unclear", "status") and not r.declining for r in reading.requests)
        return quote.basket if quote and quote.awaits_details and gives_details and asks_no_more else None

    def _open_quote(self) -> Quote | None:
        """A quote written tonight has not been read yet, so nothing in today's mail can be accepting it."""
        quote = self.dealings.quote
        if quote and (quote.awaits_details or quote.day < self.state.day):
            return quote if self.state.day <= quote.day + QUOTE_LASTS_DAYS else None
        return None

    def _open_quotes(self) -> list[Quote]:
        return list(filter(None, [self._open_quote()]))

    def _too_small(self, basket: Basket) -> bool:
        """At list prices, so that winning a discount cannot spoil an order."""
        return sum(line.units * self.prices[line.product] for line in basket) < self.supplier.minimum_order

    def _ours(self, among: dict[int, Order]) -> dict[int, Order]:
        return {order_id: order for order_id, order in among.items() if order.supplier == self.supplier.id}


def meant_orders(request: Request, baskets: dict[int, Basket]) -> list[int]:
    """The orders that a cancellation with no number means, or none if that would be a guess."""
    if request.every_order:
        return list(baskets)
    named = {*request.products, *(line.product for line in request.lines)}
    fitting = [id_ for id_, basket in baskets.items() if not named or named >= {line.product for line in basket}]
    return fitting if len(fitting) == 1 else []
