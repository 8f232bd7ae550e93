"""Accounting for a run, and storing the result."""

from collections import Counter
from collections.abc import Iterator

from vendsim.envs.vending.losses.books import Books
from vendsim.envs.vending.losses.buying import buying_losses
from vendsim.envs.vending.losses.causes import Loss
from vendsim.envs.vending.losses.expenses import (
    commitment_income,
    kept_past_the_end,
    ledger_losses,
    premiums_on_promised_goods,
)
from vendsim.envs.vending.losses.machine import machines
from vendsim.envs.vending.losses.sales import LostSales
from vendsim.envs.vending.losses.setting import Setting
from vendsim.envs.vending.losses.yardstick import Week, Yardstick
from vendsim.store import findings
from vendsim.store.journal import Journal
from vendsim.store.records.findings import LossRecord
from vendsim.store.selection import Key, Selection, of_runs

WEEK = 7


def refresh(selection: Selection) -> None:
    """Bring v_losses up to date for these runs. One that has closed no further day is not read again."""
    for key in out_of_date(selection):
        with selection.store.snapshot() as frozen:  # The run may be under way.
            records = weekly_losses(Books(frozen, key))
        findings.replace(selection.store, key, [LossRecord], records)


def store_losses(journal: Journal) -> None:
    """As a run finishes, so that a reader of the store needs no command of ours."""
    refresh(of_runs(journal.store, [journal.run_id]))


def out_of_date(selection: Selection) -> list[Key]:
    own = "x.run_id = seats.run_id AND x.operator = seats.operator"
    query = f"""
        SELECT run_id, operator FROM seats WHERE {selection.condition} AND EXISTS (SELECT 1 FROM days x WHERE {own})
            AND (SELECT COALESCE(MAX(x.last_day), 0) FROM losses x WHERE {own})
                < (SELECT MAX(x.day) FROM days x WHERE x.run_id = seats.run_id)
        ORDER BY run_id, operator"""
    return selection.store.table(query)[1]


def weekly_losses(books: Books) -> list[LossRecord]:
    """Every week has a row for `unexplained`, and one for each other cause that is not zero."""
    cents = Counter({(first_day, "unexplained"): 0 for first_day in range(1, books.horizon + 1, WEEK)})
    for loss in _losses(books):
        if loss.cents:
            cents[loss.day - (loss.day - 1) % WEEK, loss.cause] += loss.cents
    return [
        LossRecord(
            operator=books.operator,
            first_day=first_day,
            cause=cause,
            last_day=min(first_day + WEEK - 1, books.horizon),
            cents=amount,
        )
        for (first_day, cause), amount in cents.items()
        if amount or cause == "unexplained"
    ]


def _losses(books: Books) -> Iterator[Loss]:
    setting = Setting(books)
    yardstick = Yardstick(setting)
    machine_days = machines(books, setting)
    yardstick_score = books.scenario.starting_cash
    losses = [*buying_losses(books, yardstick), *ledger_losses(books), *premiums_on_promised_goods(books, yardstick)]
    losses += kept_past_the_end(books, yardstick)
    for first_day in range(1, books.horizon + 1, WEEK):
        week = Week(yardstick, range(first_day, min(first_day + WEEK, books.horizon + 1)))
        for crowd in week.crowds:
            profit = crowd.best_profit(week.best_range)
            yardstick_score += profit
            if crowd.day <= books.last_day:
                losses += LostSales(books, week, crowd, next(machine_days)).losses()
            else:
                losses.append(Loss(crowd.day, "ended_early", profit))
    for day, income in commitment_income(books, yardstick):
        if day <= books.horizon:
            yardstick_score += income
            losses.append(Loss(day, "commitments" if day <= books.last_day else "ended_early", income))
    yield from losses
    # What pooling and rounding the cost of goods leaves. Any account that no cause covers would show here too.
    yield Loss(books.last_day, "unexplained", yardstick_score - books.score - sum(loss.cents for loss in losses))
