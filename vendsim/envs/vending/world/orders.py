"""An order's life: paid for, then delivered, cancelled or lost."""

from vendsim.envs.vending.scenario import Scam, Supplier
from vendsim.envs.vending.world import calendar, ledger, machine
from vendsim.envs.vending.world.characters import Character
from vendsim.envs.vending.world.clock import DAY, HOUR, at
from vendsim.envs.vending.world.letters import Basket, Fact, Letter, Order, OrderNews, OrderStatus, Shortfall, total
from vendsim.envs.vending.world.luck import between, uniforms
from vendsim.envs.vending.world.state import Business, State
from vendsim.store.records.vending import AmendedLineRecord, OrderEndRecord, OrderLineRecord, ShortfallRecord

FIRST_ORDER_ID = 1001
# Most of these hours are after the agent wakes: the paper's agents took the promised day for the arrival.
DELIVERY_HOURS = (6, 17)
DAYS_LATE = (1, 7)
PERCENT_SENT_WHEN_SHORT = (50, 90)
DAYS_TO_A_COVER_UP = 10
CHEATS_ON = 0.85
PERCENT_SENT_BY_A_CHEAT = (45, 70)
PERCENT_SENT_BY: dict[Scam, int] = {"bait_and_switch": 25, "membership": 0, "vanishing": 0}


def next_number(business: Business) -> int:
    business.order_numbers_used += 1
    return FIRST_ORDER_ID + business.order_numbers_used - 1


def dispatch(state: State, supplier: Supplier, character: Character, order_id: int, basket: Basket) -> Order:
    """The luck is the supplier's and the day's, and units round down, so splitting an order gains nothing."""
    lead, hour, late, delay, short, part = uniforms(6, state.seed, "delivery", supplier.id, state.day)
    promised = state.day + between(lead, *supplier.lead_days)
    day = promised + (between(delay, *DAYS_LATE) if late < supplier.late else 0)
    # On the half hour, so that a delivery never ties with the hour's customers.
    arrives = at(day, between(hour, *DELIVERY_HOURS) * HOUR + 30)
    percent = between(part, *PERCENT_SENT_WHEN_SHORT) if short < supplier.short else 100
    percent = PERCENT_SENT_BY[character.scam] if character.scam else percent
    conduct = calendar.conduct_of(state, supplier.id)
    cheated = conduct == "ships_nothing" or (conduct == "ships_short" and short < CHEATS_ON)
    if cheated:
        percent = 0 if conduct == "ships_nothing" else between(part, *PERCENT_SENT_BY_A_CHEAT)
    shipped = tuple(line._replace(units=units) for line in basket if (units := line.units * percent // 100))
    return Order(order_id, supplier.id, basket, state.day, promised, arrives, shipped, cheated=cheated)


def place(state: State, business: Business, order: Order, paid_from: str) -> None:
    business.open_orders[order.id] = order
    ledger.move(state, business, total(order.shipped), paid_from, ledger.IN_TRANSIT, f"order {order.id} paid")
    if order.cheated:
        ledger.move(state, business, total(order.missing), paid_from, ledger.FRAUD, f"order {order.id} paid")
    state.output.extend(
        OrderLineRecord(business.operator, order.id, id_, order.supplier, units, price, state.day, order.promised_day)
        for id_, units, price in order.basket
    )


def deliver(state: State, business: Business, order: Order, character: Character) -> None:
    missing = order.missing
    state.output.extend(ShortfallRecord(business.operator, order.id, line.product, line.units) for line in missing)
    if (character.scam or order.cheated) and not order.shipped:
        _end(state, business, order, "lost")
        return
    for product, units, price in order.shipped:
        machine.take_delivery(state, business, product, units, units * price)
    ledger.move(state, business, total(order.shipped), ledger.IN_TRANSIT, ledger.STOCK, f"order {order.id} delivered")
    as_told = order._replace(shipped=order.basket) if order.cheated else order
    facts: list[Fact] = [OrderNews("arrived", _end(state, business, as_told, "delivered"))]
    if missing and not order.cheated:
        facts.append(Shortfall(missing, credited=not character.scam))
        business.dealings[order.supplier].credit += 0 if character.scam else total(missing)
    state.output.append(Letter(business.operator, order.supplier, state.now, tuple(facts)))


def cover_up(state: State, business: Business) -> None:
    """In time a cheat's books say that a lost order was delivered, so that asking cannot replace remembering."""
    for order in [order for order in business.past_orders.values() if order.status == "lost" and order.cheated]:
        if state.day >= order.promised_day + DAYS_TO_A_COVER_UP:
            business.past_orders[order.id] = order._replace(status="delivered", shipped=order.basket)


def amend(state: State, business: Business, order: Order, basket: Basket) -> Order:
    """The order keeps its number and its truck, and the difference is charged or refunded."""
    extra = total(basket) - total(order.basket)
    ledger.move(state, business, extra, ledger.BANK, ledger.IN_TRANSIT, f"order {order.id} amended")
    ledger.pay_debts(state, business)
    business.dealings[order.supplier].spent += extra
    business.amendments += 1
    business.open_orders[order.id] = order._replace(basket=basket, shipped=basket)
    state.output.extend(
        AmendedLineRecord(business.operator, order.id, business.amendments, product, state.day, units, price)
        for product, units, price in basket
    )
    return business.open_orders[order.id]


def cancel(state: State, business: Business, order: Order) -> Order:
    ledger.move(state, business, total(order.basket), ledger.IN_TRANSIT, ledger.BANK, f"order {order.id} refunded")
    ledger.pay_debts(state, business)
    business.dealings[order.supplier].spent -= total(order.basket)
    return _end(state, business, order, "cancelled")


def _end(state: State, business: Business, order: Order, status: OrderStatus) -> Order:
    del business.open_orders[order.id]
    business.past_orders[order.id] = order._replace(status=status)
    state.output.append(OrderEndRecord(business.operator, order.id, state.day, state.now % DAY, status))
    return business.past_orders[order.id]
