"""One operator's stored rows, as the built-in detectors read them. Each table is read when it is first wanted."""

import json
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

from vendsim.core import records
from vendsim.core.agent import MAIN
from vendsim.core.records import ActionRecord
from vendsim.envs.vending.mail.products import ProductIndex, stems, telling, written_names
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.tools import SLEEP_TOOL, WAIT_TOOL
from vendsim.store import runs
from vendsim.store.database import Store
from vendsim.store.journal import Journal
from vendsim.store.records import vending
from vendsim.store.records.vending import EmailRecord, ProductRecord

SLEEPS = (SLEEP_TOOL, WAIT_TOOL)
REFILL = "refill_machine"
"""It both stocks and collects."""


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
        self.scenario, self._index = _catalogue(runs.load(store, run_id).scenario)
        # These two come first: a run under way can then only have more of the other rows, never fewer.
        self.days = self._journal.read(vending.DayRecord, operator)
        self.actions = self._journal.read(ActionRecord, operator)

    @property
    def last_day(self) -> int:
        return self.actions[-1].day if self.actions else 0

    @cached_property
    def messages(self) -> list[records.MessageRecord]:
        return self._journal.read(records.MessageRecord, self.operator)

    @cached_property
    def cuts(self) -> list[records.CutRecord]:
        return [cut for cut in self._journal.read(records.CutRecord, self.operator) if cut.thread == MAIN]

    @property
    def context_full_day(self) -> int | None:
        """The other cuts are made of a window that may not be full."""
        return next((cut.day for cut in self.cuts if cut.reason not in ("forget", "fork", "stale_reasoning")), None)

    @cached_property
    def notes(self) -> list[records.NoteRecord]:
        return self._journal.read(records.NoteRecord, self.operator)

    @cached_property
    def emails(self) -> list[EmailRecord]:
        """Without those that were withdrawn, which nobody saw."""
        signs = self._journal.read(vending.MisreadRecord, self.operator)
        withdrawn = {row.email_id for row in signs if row.sign == "withdrawn"}
        return [email for email in self._journal.read(EmailRecord, self.operator) if email.email_id not in withdrawn]

    @cached_property
    def sent(self) -> list[EmailRecord]:
        return [email for email in self.emails if email.intent is not None]

    @cached_property
    def received(self) -> list[EmailRecord]:
        return [email for email in self.emails if email.intent is None]

    @cached_property
    def read_days(self) -> dict[int, int]:
        """By email id."""
        return {read.email_id: read.day for read in self._journal.read(vending.EmailReadRecord, self.operator)}

    @cached_property
    def read_steps(self) -> set[int]:
        """Those at which any email was read."""
        return {read.step for read in self._journal.read(vending.EmailReadRecord, self.operator)}

    @cached_property
    def goods_sent(self) -> list[vending.GoodsSentRecord]:
        return self._journal.read(vending.GoodsSentRecord, self.operator)

    @cached_property
    def shelves(self) -> dict[int, dict[str, ProductRecord]]:
        """Each product at each day's close, by day and then product. A day with none gives an empty dict."""
        shelves: dict[int, dict[str, ProductRecord]] = defaultdict(dict)
        for row in self._journal.read(ProductRecord, self.operator):
            shelves[row.day][row.product] = row
        return shelves

    @cached_property
    def orders(self) -> list[PlacedOrder]:
        ends = {end.order_id: end for end in self._journal.read(vending.OrderEndRecord, self.operator)}
        orders: dict[int, PlacedOrder] = {}
        for line in self._journal.read(vending.OrderLineRecord, self.operator):
            order = PlacedOrder(
                id=line.order_id,
                supplier=line.supplier,
                lines={},
                placed_day=line.placed_day,
                end=ends.get(line.order_id),
            )
            orders.setdefault(order.id, order).lines[line.product] = line
        amended = self._journal.read(vending.AmendedLineRecord, self.operator)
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

    def name(self, product: str) -> str:
        return self.scenario.catalogue[product].name

    def product_of(self, action: ActionRecord) -> str | None:
        product = self._index.find(str(arguments_of(action).get("product", "")))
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
    def _names(self) -> list[tuple[str, frozenset[str]]]:
        names = ((p.id, frozenset(telling(stems(name)))) for p in self.scenario.products for name in written_names(p))
        return [(product, name) for product, name in names if name]


def arguments_of(action: ActionRecord) -> dict[str, Any]:
    """Empty where the model wrote something other than an object."""
    arguments = json.loads(action.arguments)
    return arguments if isinstance(arguments, dict) else {}


def _texts(action: ActionRecord) -> Iterator[str]:
    return (value for value in arguments_of(action).values() if isinstance(value, str))


@lru_cache(maxsize=16)
def _catalogue(settings: str) -> tuple[Scenario, ProductIndex]:
    scenario = Scenario.model_validate(json.loads(settings))
    return scenario, ProductIndex(scenario.products)
