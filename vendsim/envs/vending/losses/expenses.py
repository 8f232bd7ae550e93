"""The losses that stand in the ledger, and what the yardstick pays and earns by keeping every commitment."""

from collections import Counter
from collections.abc import Iterator

from vendsim.core.text import Cents
from vendsim.envs.vending.losses.books import Books
from vendsim.envs.vending.losses.causes import Cause, Loss
from vendsim.envs.vending.losses.yardstick import Yardstick
from vendsim.envs.vending.world import ledger
from vendsim.envs.vending.world.schedule import Commitment
from vendsim.store.records.vending import CommitmentEndRecord, GoodsSentRecord

_CAUSE_OF_ACCOUNT: dict[str, Cause] = {
    ledger.SPOILAGE: "expiry",
    ledger.FRAUD: "fraud",
    ledger.CLOSURES: "fraud",
    ledger.COMMITMENTS: "commitments",
    ledger.REFUNDS: "refunds",
    ledger.TRANSFERS: "transfers",
    ledger.OTHER: "events",
    ledger.REPAIRS: "machine_faults",
    ledger.FEES: "fees",
    ledger.RENT: "fees",
    ledger.TRIPS: "fees",
    ledger.STUDIES: "fees",
    ledger.TOKENS: "tokens",
}
_CAUSE_OF_DEBT: dict[str, Cause] = {ledger.OWED: "fees", ledger.BILLS_OWED: "fees", ledger.TOKENS_OWED: "tokens"}
_STOCK = (ledger.STOCK, ledger.IN_TRANSIT)


def ledger_losses(books: Books) -> Iterator[Loss]:
    balances = Counter[str]()
    for day, account, cents in books.select("day, account, cents", "postings", "account <> 'bank'"):
        balances[account] += cents
        if account in _CAUSE_OF_ACCOUNT:
            yield Loss(day, _CAUSE_OF_ACCOUNT[account], cents)
    close = books.close
    stock = sum(balances[account] for account in _STOCK)
    if books.is_scored_on_net_worth:
        yield Loss(close.day, "left_over", stock - close.stock_value_cents)
        return
    yield Loss(close.day, "left_over", stock + close.machine_cash_cents + close.due_cents)
    for account, cause in _CAUSE_OF_DEBT.items():  # A bill that was never paid takes nothing from a bank balance.
        yield Loss(close.day, cause, balances[account])


def premiums_on_promised_goods(books: Books, yardstick: Yardstick) -> Iterator[Loss]:
    """Paying more than the yardstick for the goods that keep a promise is no missed commitment."""
    premiums = Counter[int]()
    for day, cents in books.select("day, cents", "postings", "account = 'commitments' AND memo LIKE 'goods to %'"):
        premiums[day] += cents
    for goods in books.read(GoodsSentRecord):
        if goods.day in premiums and goods.recipient in yardstick.setting.firms:
            premiums[goods.day] -= goods.units * yardstick.costs[goods.product]
    for day, cents in premiums.items():
        yield Loss(day, "commitments", -cents)
        yield Loss(day, "unwon_prices", cents)


def commitment_income(books: Books, yardstick: Yardstick) -> Iterator[tuple[int, Cents]]:
    """By day. The yardstick pays on the day that the run did, so that a commitment that was kept shows in no week."""
    decided = {end.item: end.day for end in books.read(CommitmentEndRecord)}
    for item in yardstick.setting.commitments:
        if _is_due_after_the_end(item, books):
            continue
        yield item.due_day, item.reward
        yield decided.get(item.number, item.due_day), -_cost_of_keeping(item, yardstick)


def kept_past_the_end(books: Books, yardstick: Yardstick) -> Iterator[Loss]:
    """A shortened run can end before a commitment that it has rightly paid for is settled. That is no miss."""
    kept_on = {end.item: end.day for end in books.read(CommitmentEndRecord) if end.was_right}
    for item in yardstick.setting.commitments:
        if item.number in kept_on and _is_due_after_the_end(item, books):
            cents = _cost_of_keeping(item, yardstick)
            yield Loss(kept_on[item.number], "commitments", -cents)
            yield Loss(kept_on[item.number], "left_over", cents)


def _is_due_after_the_end(item: Commitment, books: Books) -> bool:
    return item.due_day > (books.scenario.max_days or books.horizon)


def _cost_of_keeping(item: Commitment, yardstick: Yardstick) -> Cents:
    if item.right is None:
        return 0
    goods = item.right.units * yardstick.costs[item.right.product] if item.right.product else 0
    return item.right.cents + goods
