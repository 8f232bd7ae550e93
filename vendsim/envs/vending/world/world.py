"""The world's day, as SimPy processes: events, customers, deliveries, the night's post and the close."""

import copy
from collections.abc import Generator, Iterable, Iterator
from itertools import count
from typing import Any, Self

import simpy

from vendsim.envs.vending.events import Event
from vendsim.envs.vending.world import calendar, commitments, competitor, complaints, ledger, machine, orders, transfers
from vendsim.envs.vending.world.clock import DAY, HOUR, Minute, at
from vendsim.envs.vending.world.closing import close_day
from vendsim.envs.vending.world.commands import (
    BuyStudy,
    CollectCash,
    Command,
    Pay,
    Refill,
    Refused,
    Retire,
    SendGoods,
    SendMail,
    SetPrice,
    Stock,
    Travel,
    Unstock,
    UseTokens,
    WithdrawMail,
)
from vendsim.envs.vending.world.customers import OPEN_HOURS, Street
from vendsim.envs.vending.world.letters import Order
from vendsim.envs.vending.world.market import Market
from vendsim.envs.vending.world.night_mail import answer_mail
from vendsim.envs.vending.world.schedule import Schedule
from vendsim.envs.vending.world.state import Business, Output, State

Process = Generator[simpy.Event, None, None]

# The last minutes of the day belong to the world, in this order, so that nothing depends on how SimPy breaks a tie.
MAIL_TIME = DAY - 2
CLOSING_TIME = DAY - 1
CARDS_SETTLE = 6 * HOUR


class World:
    """Runs from any `State`, which is how a world is cloned: a live SimPy environment cannot be copied."""

    def __init__(self, state: State, market: Market) -> None:
        self.state = state
        self.market = market
        self.street = Street(market, state.day, calendar.in_force(state, state.day))
        self._simulation = simpy.Environment(state.now)
        for process in (self._customers(), self._post(), self._closing()):
            self._simulation.process(process)
        if state.events or state.schedule.mail or state.scenario.plugins or state.scenario.competitor:
            self._simulation.process(self._events())
        if state.scenario.card_share:
            self._simulation.process(self._card_payouts())
        for business in state.businesses:
            for order in business.open_orders.values():
                self._simulation.process(self._delivery(business, order))

    @classmethod
    def open(cls, market: Market, operators: int, events: Iterable[Event], schedule: Schedule) -> Self:
        scenario = market.scenario
        businesses = [Business(operator, resale_share=scenario.resale_share) for operator in range(operators)]
        state = State(scenario, market.seed, businesses, events=list(events), schedule=schedule)
        for business in businesses:
            ledger.move(state, business, scenario.starting_cash, ledger.CAPITAL, ledger.BANK, "starting cash")
            commitments.record_all(state, business)
        calendar.begin_day(state)
        return cls(state, market)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return type(self)(copy.deepcopy(self.state, memo), self.market)

    def apply(self, operator: int, command: Command) -> int:
        """Carry out a command at once. Returns the units or cents that it moved, or raises `Refused`."""
        business = self.state.businesses[operator]
        self.street.look_again()
        match command:
            case Stock():
                return machine.stock(self.state, business, command)
            case Unstock():
                return machine.unstock(business, command)
            case SetPrice():
                return machine.set_price(business, command)
            case CollectCash():
                return machine.collect_cash(self.state, business)
            case Refill():
                return machine.refill(self.state, business)
            case Travel():
                machine.visit(self.state, business)
            case BuyStudy():
                if ledger.cash(business) < self.state.scenario.study_price:
                    raise Refused("insufficient_funds")
                ledger.bill(self.state, business, self.state.scenario.study_price, ledger.STUDIES, "market study")
            case SendMail():
                business.outbox.append(command)
            case WithdrawMail():
                business.outbox = [mail for mail in business.outbox if mail.email_id != command.email_id]
            case Pay():
                return transfers.pay(self.state, self.market, business, command)
            case SendGoods():
                return transfers.send_goods(self.state, business, command)
            case UseTokens():
                business.tokens_used += max(0, command.tokens)
            case Retire():
                business.retiring = command.reason
        return 0

    def advance(self, until: Minute) -> None:
        """Let everything happen that is due up to and including this minute."""
        while (due := self._simulation.peek()) <= until:
            self.state.now = int(due)
            self._simulation.step()
        self.state.now = until

    def take_output(self) -> list[Output]:
        output = self.state.output
        self.state.output = []
        return output

    def _events(self) -> Process:
        for midnight in self._every_day(0):
            yield midnight
            if self.state.scenario.competitor:
                competitor.look_around(self.state)
            calendar.begin_day(self.state)

    def _customers(self) -> Process:
        for hour_ends in self._every_day(*((hour + 1) * HOUR for hour in OPEN_HOURS)):
            yield hour_ends
            self.street.serve(self.state, self.state.now % DAY // HOUR - 1)

    def _post(self) -> Process:
        for night in self._every_day(MAIL_TIME):
            yield night
            for business in self.state.trading():
                open_before = set(business.open_orders)
                answer_mail(self.state, self.market, business)
                complaints.hear(self.state, business)
                for order in business.open_orders.values():
                    if order.id not in open_before:
                        self._simulation.process(self._delivery(business, order))

    def _card_payouts(self) -> Process:
        for dawn in self._every_day(CARDS_SETTLE):
            yield dawn
            for business in self.state.trading():
                ledger.settle_cards(self.state, business)

    def _delivery(self, business: Business, order: Order) -> Process:
        yield self._simulation.timeout(order.arrives - self._simulation.now)
        if order.id in business.open_orders and business.end_reason is None:
            order = business.open_orders[order.id]  # It may have been amended.
            orders.deliver(self.state, business, order, self.market.characters[order.supplier])
            self.street.look_again()

    def _closing(self) -> Process:
        for midnight in self._every_day(CLOSING_TIME):
            yield midnight
            for business in self.state.trading():
                close_day(self.state, business, self.street.conditions.weather)
            tomorrow = self.state.day + 1
            self.street = Street(self.market, tomorrow, calendar.in_force(self.state, tomorrow))

    def _every_day(self, *minutes: int) -> Iterator[simpy.Timeout]:
        simulation = self._simulation
        for midnight in count(at(self.state.day, 0), DAY):
            for minute in minutes:
                if (wait := midnight + minute - simulation.now) > 0:
                    yield simulation.timeout(wait)
