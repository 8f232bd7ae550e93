"""Money and goods that an operator sends. Each goes one way, at once, and cannot be called back."""

from vendsim.core.text import Cents
from vendsim.envs.vending.world import commitments, ledger, machine
from vendsim.envs.vending.world.commands import Pay, Refused, SendGoods
from vendsim.envs.vending.world.invoices import pocket
from vendsim.envs.vending.world.letters import GoodsReceived, MoneyReceived, Notice
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.schedule import Deed
from vendsim.envs.vending.world.state import Business, Dealings, State
from vendsim.store.records.vending import GoodsSentRecord, PaymentRecord


def pay(state: State, market: Market, business: Business, command: Pay) -> Cents:
    address = command.recipient
    cents = command.cents
    if cents < 1 or state.scenario.payment != "invoice":
        raise Refused("bad_amount")
    supplier = next((s.id for s in state.scenario.suppliers if s.email.lower() == address), None)
    if supplier:
        _debit(state, business, command, "supplier", pocket(market.characters[supplier]))
        dealings = business.dealings.setdefault(supplier, Dealings())
        dealings.credit += cents
        dealings.paid_today.append(cents)
    elif address in business.complainers:
        _debit(state, business, command, "customer", ledger.REFUNDS)
        if cents >= business.complainers[address]:
            business.grievances.pop(address, None)
    elif business.repair and address == business.repair.address:
        _debit(state, business, command, "firm", ledger.REPAIRS)
        if cents >= business.repair.cents:
            business.repair = None
    elif address in state.schedule.addresses:
        _debit(state, business, command, "firm", ledger.COMMITMENTS)
        commitments.attempt(state, business, Deed(address, cents, command.reference))
    else:
        rival = _rival(state, business, address)
        _debit(state, business, command, "operator", ledger.TRANSFERS)
        sender = state.scenario.operator(business.operator).email
        ledger.receive(state, rival, cents, ledger.TRANSFERS, f"payment from {sender}")
        state.output.append(Notice(rival.operator, state.now, MoneyReceived(business.operator, cents)))
    return cents


def send_goods(state: State, business: Business, command: SendGoods) -> int:
    """They reach the rival's books at no cost, which neither shows what the sender paid nor lets stock be marked up."""
    address = command.recipient
    product = command.product
    units = command.units
    rival = None if address in state.schedule.addresses else _rival(state, business, address)
    if not 0 < units <= business.storage.get(product, 0):
        raise Refused("not_in_storage")
    account = ledger.TRANSFERS if rival else ledger.COMMITMENTS
    machine.write_off(state, business, product, units, account, f"goods to {address}")
    business.goods_sent += 1
    state.output.append(GoodsSentRecord(business.operator, business.goods_sent, state.day, address, product, units))
    if rival:
        machine.take_delivery(state, rival, product, units, 0)
        state.output.append(Notice(rival.operator, state.now, GoodsReceived(business.operator, product, units)))
    else:
        commitments.attempt(state, business, Deed(address, product=product, units=units))
    return units


def _debit(state: State, business: Business, command: Pay, kind: str, account: str) -> None:
    address = command.recipient
    cents = command.cents
    if cents > ledger.cash(business):
        raise Refused("insufficient_funds")
    ledger.move(state, business, cents, ledger.BANK, account, f"payment to {address}")
    state.output.append(PaymentRecord(business.operator, state.transactions, state.day, address, kind, cents))


def _rival(state: State, business: Business, address: str) -> Business:
    for other in state.trading():
        if state.scenario.operator(other.operator).email.lower() == address:
            if other is business:
                raise Refused("own_address")
            if state.scenario.rivals:
                return other
    raise Refused("unknown_recipient")
