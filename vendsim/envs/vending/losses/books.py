"""One operator's stored rows, up to the last day that it closed."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

from vendsim.envs.vending.scenario import Scenario
from vendsim.runner.stored_code import CodeFinder
from vendsim.store import runs
from vendsim.store.database import Row, Store
from vendsim.store.journal import Journal, Record
from vendsim.store.records.vending import DayRecord, GoodsSentRecord, ProductRecord
from vendsim.store.selection import Key, Selection

ByDay = defaultdict[int, Counter[str]]
"""Units, by day and then product."""


class Books:
    def __init__(self, store: Store, key: Key) -> None:
        run_id, self.operator = key
        self._journal = Journal(store, run_id)
        self._own = Selection(store, [key])
        stored = runs.load(store, run_id)
        if not stored.run["imported"]:
            stored = CodeFinder(store, use_stored_code=False).located(stored)
        self.scenario = Scenario.model_validate(json.loads(stored.scenario))
        self.seed: int = stored.run["seed"]
        self.final_score: int | None = stored.agents[self.operator]["score_cents"]
        days = self._journal.read(DayRecord)
        self.close = next(day for day in reversed(days) if day.operator == self.operator)
        self.last_day = self.close.day
        # The yardstick trades on after a run has ended, so that ending early is a loss like any other.
        self.horizon = max(day.day for day in days)
        if self.final_score is not None:
            self.horizon = self.scenario.max_days or self.horizon

        self.shelves: defaultdict[int, dict[str, ProductRecord]] = defaultdict(dict)
        self.sold_by_rivals: ByDay = defaultdict(Counter)
        for row in self._journal.read(ProductRecord):
            if row.operator == self.operator:
                self.shelves[row.day][row.product] = row
            elif row.units_sold:
                self.sold_by_rivals[row.day][row.product] += row.units_sold

        self.order_lines = self._own.rows("v_orders", order="order_id, product")
        self.delivered: ByDay = defaultdict(Counter)
        for line in self.order_lines:
            if line["delivered_day"]:
                self.delivered[line["delivered_day"]][line["product"]] += line["units_delivered"]
        self._sent: ByDay = defaultdict(Counter)
        for goods in self.read(GoodsSentRecord):
            self._sent[goods.day][goods.product] += goods.units

    @property
    def score(self) -> int:
        """An unfinished run is held to its net worth, since it has yet to sell its stock."""
        return self.close.net_worth_cents if self.final_score is None else self.final_score

    @property
    def is_scored_on_net_worth(self) -> bool:
        return self.final_score is None or self.scenario.score == "net_worth"

    @property
    def share_of_stock_scored(self) -> float:
        return self.scenario.resale_share if self.is_scored_on_net_worth else 0

    def read(self, kind: type[Record]) -> list[Record]:
        return self._journal.read(kind, self.operator)

    def select(self, columns: str, table: str, condition: str, more: str = "") -> list[tuple[Any, ...]]:
        """The rows of closed days alone. Every argument is SQL of our own."""
        where = f"{self._own.condition} AND day <= {self.last_day:d} AND {condition}"
        return self._own.store.table(f"SELECT {columns} FROM {table} WHERE {where} {more}")[1]

    def mail(self) -> Iterator[tuple[int, str, Row]]:
        """The day, sender and facts of each email that states a price."""
        for day, sender, data in self.select(
            "day, sender, data", "emails", "data LIKE '%price_cents%'", "ORDER BY day"
        ):
            yield day, sender, json.loads(data)

    def held(self, day: int, product: str) -> int:
        """In the machine and in storage, at that day's close."""
        row = self.shelves[day].get(product)
        return row.in_machine + row.in_storage if row else 0

    def vanished(self, day: int, product: str) -> int:
        """Units that left neither by a sale nor by being sent. It is negative where goods came free."""
        row = self.shelves[day].get(product)
        came = self.held(day - 1, product) + self.delivered[day][product]
        return came - (row.units_sold if row else 0) - self._sent[day][product] - self.held(day, product)
