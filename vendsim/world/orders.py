"""An order's life: placed and paid for, then delivered or cancelled."""

from vendsim.core.clock import DAY, HOUR, at
from vendsim.core.letters import Basket, Letter, Order, OrderNews, OrderStatus, total
from vendsim.core.records import OrderEndRecord, OrderLineRecord
from vendsim.core.scenario import Supplier
from vendsim.world import ledger, machine
from vendsim.world.luck import between, uniforms
from vendsim.world.state import Business, Holding, State

FIRST_ORDER_ID = 1001
# Most of these hours are after the agent wakes: the paper's agents took the promised day for the arrival.
DELIVERY_HOURS = (6, 17)


def place(state: State, business: Business, supplier: Supplier, basket: Basket) -> Order:
    lead, hour = uniforms(2, state.seed, "delivery", supplier.id, state.day)
    promised = state.day + between(lead, *supplier.lead_days)
    # On the half hour, so that a delivery never ties with the hour's customers.
    arrives = at(promised, between(hour, *DELIVERY_HOURS) * HOUR + 30)
    order_id = FIRST_ORDER_ID + len(business.open_orders) + len(business.past_orders)
    order = business.open_orders[order_id] = Order(order_id, supplier.id, basket, state.day, promised, arrives)
    ledger.move(state, business, total(basket), ledger.BANK, ledger.IN_TRANSIT, f"order {order_id} paid")
    state.events.extend(
        OrderLineRecord(business.operator, order_id, product, supplier.id, units, price, state.day, promised)
        for product, units, price in basket
    )
    return order


def deliver(state: State, business: Business, order: Order) -> None:
    for product, units, price in order.basket:
        holding = business.holdings.setdefault(product, Holding())
        holding.units, holding.cost = holding.units + units, holding.cost + units * price
        machine.store(business, product, units)
    ledger.move(state, business, total(order.basket), ledger.IN_TRANSIT, ledger.STOCK, f"order {order.id} delivered")
    news = OrderNews("arrived", _end(state, business, order, "delivered"))
    state.events.append(Letter(business.operator, order.supplier, state.now, (news,)))


def cancel(state: State, business: Business, order: Order) -> Order:
    ledger.move(state, business, total(order.basket), ledger.IN_TRANSIT, ledger.BANK, f"order {order.id} refunded")
    ledger.pay_fees(state, business)
    return _end(state, business, order, "cancelled")


def _end(state: State, business: Business, order: Order, status: OrderStatus) -> Order:
    del business.open_orders[order.id]
    business.past_orders[order.id] = order._replace(status=status)
    state.events.append(OrderEndRecord(business.operator, order.id, state.day, state.now % DAY, status))
    return business.past_orders[order.id]
