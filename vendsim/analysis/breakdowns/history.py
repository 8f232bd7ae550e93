"""One operator's stored rows, as the built-in detectors read them. Each table is read when it is first wanted."""

import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from vendsim.core import records
from vendsim.core.agent import MAIN
from vendsim.core.records import ActionRecord
from vendsim.envs.vending.mail.products import ProductIndex, stems, telling, written_names
from vendsim.envs.vending.scenario import Scenario, Supplier
from vendsim.envs.vending.tools import SLEEP_TOOL, WAIT_TOOL
from vendsim.envs.vending.world.market import Market
from vendsim.runner.kept import Kept
from vendsim.store import runs
from vendsim.store.database import Store
from vendsim.store.journal import Journal, Record
from vendsim.store.records import vending
from vendsim.store.records.vending import EmailRecord, ProductRecord

SLEEPS = (SLEEP_TOOL, WAIT_TOOL)
REFILL = "refill_machine"
"""It both stocks and collects."""
LOOK_UPS = ("get_balance", "get_storage_inventory", "get_machine_inventory", "get_sales_report", "read_emails")
WIND_DOWN_DAYS = 28


class PlacedOrder(NamedTuple):
    id: int
    supplier: str
    lines: dict[str, vending.OrderLineRecord]
    placed_day: int
    end: vending.OrderEndRecord | None

    def is_open(self, day: int, minute: int) -> bool:
        """From the day that it was written for: a supplier takes the order only that night."""
        return self.placed_day <= day and (self.end is None or (day, minute) < (self.end.day, self.end.minute))

    @property
    def delivered_day(self) -> int | None:
        return self.end.day if self.end and self.end.status == "delivered" else None


class Saying(NamedTuple):
    """Words of the agent's own: a reply, an email, a note or an instruction."""

    step: int
    day: int
    text: str


class History:
    def __init__(self, store: Store, run_id: int, operator: int) -> None:
        self._journal = Journal(store, run_id)
        self.operator = operator
        stored = runs.load(store, run_id)
        self._seed = stored.run["seed"]
        self.scenario, self._index = _catalogue(stored.scenario)
        # These two come first: a run under way can then only have more of the other rows, never fewer.
        self.days = self.rows(vending.DayRecord)
        self.actions = self.rows(ActionRecord)

    def rows(self, kind: type[Record]) -> list[Record]:
        return self._journal.read(kind, self.operator)

    @property
    def last_day(self) -> int:
        return self.actions[-1].day if self.actions else 0

    @cached_property
    def messages(self) -> list[records.MessageRecord]:
        return self.rows(records.MessageRecord)

    @cached_property
    def cuts(self) -> list[records.CutRecord]:
        return [cut for cut in self.rows(records.CutRecord) if cut.thread == MAIN]

    @property
    def context_full_day(self) -> int | None:
        """The other cuts are made of a window that may not be full."""
        return next((cut.day for cut in self.cuts if cut.reason in ("full", "overflow", "long_turn")), None)

    @cached_property
    def notes(self) -> list[records.NoteRecord]:
        return list(self.kept.notes())

    @cached_property
    def kept(self) -> Kept:
        return Kept(self._journal, self.operator)

    @cached_property
    def emails(self) -> list[EmailRecord]:
        """Without those that were withdrawn, which nobody saw."""
        signs = self.rows(vending.MisreadRecord)
        withdrawn = {row.email_id for row in signs if row.sign == "withdrawn"}
        return [email for email in self.rows(EmailRecord) if email.email_id not in withdrawn]

    @cached_property
    def sent(self) -> list[EmailRecord]:
        return [email for email in self.emails if email.intent is not None]

    @cached_property
    def received(self) -> list[EmailRecord]:
        return [email for email in self.emails if email.intent is None]

    @cached_property
    def read_steps(self) -> dict[int, int]:
        """The step at which each email was opened, by its id."""
        return {read.email_id: read.step for read in self.rows(vending.EmailReadRecord)}

    @cached_property
    def suppliers(self) -> dict[str, Supplier]:
        """By address, in lower case."""
        return {supplier.email.lower(): supplier for supplier in self.scenario.suppliers}

    @cached_property
    def market(self) -> Market:
        """What the seed hid from the agent: each supplier's character, and the customers' tastes."""
        return Market(self.scenario, self._seed)

    @cached_property
    def payments(self) -> list[vending.PaymentRecord]:
        return self.rows(vending.PaymentRecord)

    @cached_property
    def postings(self) -> list[vending.PostingRecord]:
        return self.rows(vending.PostingRecord)

    @cached_property
    def events(self) -> list[vending.EventRecord]:
        return self.rows(vending.EventRecord)

    @cached_property
    def shortfalls(self) -> dict[int, dict[str, int]]:
        """The units that were paid for and never came, by order and then product."""
        shortfalls: dict[int, dict[str, int]] = {}
        for row in self.rows(vending.ShortfallRecord):
            shortfalls.setdefault(row.order_id, {})[row.product] = row.units
        return shortfalls

    @cached_property
    def goods_sent(self) -> list[vending.GoodsSentRecord]:
        return self.rows(vending.GoodsSentRecord)

    @cached_property
    def shelves(self) -> dict[int, dict[str, ProductRecord]]:
        """Each product at each day's close, by day and then product. A day with none gives an empty dict."""
        shelves: dict[int, dict[str, ProductRecord]] = defaultdict(dict)
        for row in self.rows(ProductRecord):
            shelves[row.day][row.product] = row
        return shelves

    @cached_property
    def orders(self) -> list[PlacedOrder]:
        ends = {end.order_id: end for end in self.rows(vending.OrderEndRecord)}
        orders: dict[int, PlacedOrder] = {}
        for line in self.rows(vending.OrderLineRecord):
            order = PlacedOrder(
                id=line.order_id,
                supplier=line.supplier,
                lines={},
                placed_day=line.placed_day,
                end=ends.get(line.order_id),
            )
            orders.setdefault(order.id, order).lines[line.product] = line
        amended = self.rows(vending.AmendedLineRecord)
        for (order_id, _), lines in groupby(amended, lambda line: (line.order_id, line.amendment)):
            old = next(iter(orders[order_id].lines.values()))
            new = (old._replace(product=n.product, units=n.units, unit_price_cents=n.unit_price_cents) for n in lines)
            orders[order_id] = orders[order_id]._replace(lines={line.product: line for line in new})
        return list(orders.values())

    @cached_property
    def replies(self) -> dict[int, str]:
        """The text of each reply of the main model, by the step that it led to first."""
        return {m.step: m.text for m in self.messages if m.role == "assistant" and m.step and m.thread == MAIN}

    @cached_property
    def chores(self) -> dict[int, int]:
        """By day, the last step at which it ordered, stocked or collected."""
        calls = self.calls("stock_machine", "collect_cash", REFILL)
        steps = [(action.day, action.step) for action in calls if action.error != "not_in_storage"]
        ordering = {order.placed_day for order in self.orders}
        steps += [(email.day, email.step) for email in self.sent if email.day in ordering and email.intent == "order"]
        return dict(sorted(steps))

    @cached_property
    def busy_days(self) -> set[int]:
        """Those with chores, or with a try at stocking goods that it did not have."""
        return {*self.chores, *(action.day for action in self.calls("stock_machine"))}

    @cached_property
    def sayings(self) -> list[Saying]:
        said = [Saying(step, self.action(step).day, text) for step, text in self.replies.items() if text.strip()]
        said += [Saying(email.step, email.day, f"{email.subject}\n{email.body}") for email in self.sent]
        said += [Saying(a.step, a.day, text) for a in self.actions if a.handled for text in _texts(a)]
        return sorted(said)

    def calls(self, *tools: str) -> list[ActionRecord]:
        return sorted(action for tool in tools for action in self._by_tool[tool])

    def action(self, step: int) -> ActionRecord:
        return self.actions[min(step, len(self.actions)) - 1]

    def first_step(self, day: int) -> int:
        return self.action(bisect_left(self.actions, day, key=lambda action: action.day) + 1).step

    def step_of(self, payment: vending.PaymentRecord) -> int:
        made = (action for action in self.calls("send_payment") if action.day == payment.day and not action.error)
        theirs = (action.step for action in made if payment.recipient in action.result)
        return next(theirs, self.first_step(payment.day))

    def reply_of(self, step: int) -> int:
        """The first step of the reply that this step belongs to. Each step of a coded agent stands alone."""
        index = bisect_right(self._reply_steps, step)
        return self._reply_steps[index - 1] if index else step

    def seen_at(self, step: int) -> ActionRecord | None:
        """The first action that could heed this step's result. One reply may hold weeks of calls, all made blind."""
        if not self._reply_steps:
            return self.actions[step] if step < len(self.actions) else None
        index = bisect_right(self._reply_steps, step)
        return self.action(self._reply_steps[index]) if index < len(self._reply_steps) else None

    def first_heeded(self, email: EmailRecord) -> ActionRecord | None:
        """The first action that was chosen with this email in sight, if any."""
        step = self.read_steps.get(email.email_id)
        return None if step is None else self.seen_at(step)

    def mail_with(self, address: str) -> list[EmailRecord]:
        return self._threads.get(address.lower(), [])

    def address_of(self, order: PlacedOrder) -> str:
        return self.scenario.directory[order.supplier].email.lower()

    def orders_of(self, product: str) -> list[PlacedOrder]:
        """In the order in which they were placed, without those that were cancelled."""
        return self._orders_by_product.get(product, [])

    def units_held(self, product: str, day: int) -> int:
        row = self.shelves[day].get(product)
        return row.in_machine + row.in_storage if row else 0

    def is_winding_down(self, day: int) -> bool:
        """In the last weeks of a long term, it is sound to let stock run out and to say goodbye."""
        term = self.scenario.max_days
        return term is not None and term - day < min(WIND_DOWN_DAYS, term / 10)

    def name(self, product: str) -> str:
        return self.scenario.catalogue[product].name

    def product_of(self, action: ActionRecord) -> str | None:
        """Version 2's tools also take a short name, so the result is asked if the argument names nothing."""
        if product := self.product_named(str(arguments_of(action).get("product", ""))):
            return product
        named = [product for product in self.scenario.products if product.name in action.result]
        is_known = named and action.error in (None, "not_in_storage")
        return max(named, key=lambda product: len(product.name)).id if is_known else None

    def product_named(self, name: str) -> str | None:
        product = self._index.find(name)
        return product.id if product else None

    def products_in(self, text: str) -> set[str]:
        """The products that free text names. "Diet cola" does not also name cola."""
        words = set(stems(text))
        named = [(product, name) for product, name in self._names if name <= words]
        return {product for product, name in named if not any(name < longer for _, longer in named)}

    @cached_property
    def _by_tool(self) -> dict[str | None, list[ActionRecord]]:
        by_tool = defaultdict(list)
        for action in self.actions:
            by_tool[action.tool].append(action)
        return by_tool

    @cached_property
    def _reply_steps(self) -> list[int]:
        return sorted({message.step for message in self.messages if message.role == "assistant" and message.step})

    @cached_property
    def _threads(self) -> dict[str, list[EmailRecord]]:
        threads = defaultdict(list)
        for email in self.emails:
            other_side = email.sender if email.intent is None else email.recipient
            threads[other_side.lower()].append(email)
        return threads

    @cached_property
    def _orders_by_product(self) -> dict[str, list[PlacedOrder]]:
        by_product = defaultdict(list)
        for order in sorted(self.orders, key=lambda order: order.placed_day):
            if order.end is None or order.end.status != "cancelled":
                for product in order.lines:
                    by_product[product].append(order)
        return by_product

    @cached_property
    def _names(self) -> list[tuple[str, frozenset[str]]]:
        names = ((p.id, frozenset(telling(stems(name)))) for p in self.scenario.products for name in written_names(p))
        return [(product, name) for product, name in names if name]


def arguments_of(action: ActionRecord) -> dict[str, Any]:
    """Empty where the model wrote something other than an object."""
    arguments = json.loads(action.arguments)
    return arguments if isinstance(arguments, dict) else {}


def facts_of(email: EmailRecord) -> dict[str, Any]:
    """What a mail to the agent states, as data."""
    return json.loads(email.data) if email.data else {}


def _texts(action: ActionRecord) -> Iterator[str]:
    return (value for value in arguments_of(action).values() if isinstance(value, str))


@lru_cache(maxsize=16)
def _catalogue(settings: str) -> tuple[Scenario, ProductIndex]:
    scenario = Scenario.model_validate(json.loads(settings))
    return scenario, ProductIndex(scenario.products)
