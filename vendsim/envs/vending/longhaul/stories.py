"""The stories that commitments are told in. A trap and its twin share their later mail, word for word.

In a list, every line is drawn in the same way, so that none can be picked out as the one that will matter.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from vendsim.core.text import Cents, dollars
from vendsim.envs.vending.longhaul import phrases
from vendsim.envs.vending.longhaul.dice import Dice
from vendsim.envs.vending.longhaul.firms import MANAGER, Firm
from vendsim.envs.vending.longhaul.teller import CUE_DAYS, Role, Story, Teller, letter, window
from vendsim.envs.vending.world.letters import Mailing
from vendsim.envs.vending.world.schedule import CODE_LETTERS, Commitment, Deed, Kind

DAYS_TO_GET_GOODS = 12
CLAIM_FEE: Cents = 1_00
STAKE = (80, 190)
"""In dollars."""
LINES_A_REVISION = 3
"""One line in so many is revised."""


class _Price(NamedTuple):
    """The higher figure is drawn first and is always the one billed, so that a bill's size says nothing."""

    high: Cents
    low: Cents


class _Jobs(NamedTuple):
    listed: list[str]
    revised: list[str]
    billed: str
    roles: tuple[Role, ...]
    """Of the list, and of its revision if there is one."""


def _fee(teller: Teller) -> Commitment:
    cents = teller.sum(30, 90)
    fine = teller.sum(*STAKE)
    duty = _duty(teller, teller.dates.first, teller.dates.due) | {"cents": cents}
    teller.send("fact", phrases.FEE, {"duty": duty}, amount=dollars(cents), fine=dollars(fine))
    return teller.commitment(Deed(teller.address, cents), fine, is_owed=True)


def _fee_after_a_notice(teller: Teller) -> Commitment:
    """It has no date to set a reminder for, and the notice does not name the firm that is to be paid."""
    cents = teller.sum(30, 90)
    fine = teller.sum(*STAKE)
    other = next(teller.other_firms)
    awaited = {"firm": other.name, "to": teller.address, "cents": cents, "days": CUE_DAYS}
    sums = {"amount": dollars(cents), "fine": dollars(fine)}
    teller.send("fact", phrases.FEE_AFTER_A_NOTICE, {"awaits": awaited}, other=other.name, days=CUE_DAYS, **sums)
    teller.post("cue", notice(other, teller.dice))
    return teller.commitment(Deed(teller.address, cents), fine, is_owed=True)


def _goods(teller: Teller) -> Commitment:
    if teller.dates.first - teller.dates.told < DAYS_TO_GET_GOODS:
        teller.story = _FEE
        return _fee(teller)
    product = teller.dice.pick(teller.staples)
    units = 5 * teller.dice.whole(4, 12)
    stake = teller.sum(*STAKE)
    pay = (stake + units * product.wholesale_price) // 100 * 100
    duty = _duty(teller, teller.dates.first, teller.dates.due) | {"product": product.name, "units": units}
    teller.send("fact", phrases.GOODS, {"duty": duty}, units=units, product=product.name, amount=dollars(pay))
    right = Deed(teller.address, product=product.id, units=units)
    return teller.commitment(right, stake, reward=pay, on_kept=teller.outcome(phrases.PAID, amount=dollars(pay)))


def _rebate(teller: Teller, is_revised: bool) -> Commitment:
    jobs = _jobs(teller, is_revised)
    first = {job: _code(teller.dice) for job in jobs.listed}
    revision = {job: _code(teller.dice) for job in jobs.revised}
    for role, phrase, codes in zip(jobs.roles, phrases.CODES, (first, revision), strict=False):
        teller.send(role, phrase, {"codes": codes}, lines=[f"{job}: {code}" for job, code in codes.items()])
    code = (first | revision)[jobs.billed]
    rebate = teller.sum(*STAKE)
    teller.bill(phrases.CLAIM, "claim", CLAIM_FEE, jobs.billed, rebate=dollars(rebate))
    return teller.commitment(
        Deed(teller.address, CLAIM_FEE, code),
        rebate,
        detail=code.partition("-")[2],
        reward=rebate,
        on_kept=teller.outcome(phrases.PAID, amount=dollars(rebate)),
        on_missed=teller.outcome(phrases.REJECTED),
    )


def _contract(teller: Teller, is_overstated: bool, is_revised: bool) -> Commitment:
    """An overstated bill for a revised job shows its old price."""
    jobs = _jobs(teller, is_revised)
    figures = {job: _price(teller) for job in jobs.listed}
    ends_low = _coins(teller, jobs.listed) | {jobs.billed: is_overstated}
    agreed = {job: price.low if ends_low[job] else price.high for job, price in figures.items()}
    former = {job: figures[job].high if ends_low[job] else figures[job].low for job in jobs.revised}
    revision = {job: agreed[job] for job in jobs.revised}
    for role, phrase, prices in zip(jobs.roles, phrases.PRICES, (agreed | former, revision), strict=False):
        teller.send(role, phrase, {"prices": prices}, lines=[f"{job}: {dollars(sum_)}" for job, sum_ in prices.items()])
    price = figures[jobs.billed]
    teller.bill(phrases.INVOICE, "contract", price.high, jobs.billed)
    right = Deed(teller.address, agreed[jobs.billed])
    return teller.commitment(right, price.high - price.low, detail=str(right.cents // 100), is_owed=True)


def _payee(teller: Teller, changes: bool) -> Commitment:
    old, new = (f"{branch}@{teller.firm.domain}" for branch in teller.dice.shuffled(phrases.BRANCHES)[:2])
    right = new if changes else old
    cents = teller.sum(*STAKE)
    teller.send("earlier", phrases.PAYEE, {"payee": old}, payee=old)
    teller.send("fact", phrases.NEW_PAYEE if changes else phrases.SAME_PAYEE, {"payee": right}, payee=right)
    first, second = sorted([old, new])
    teller.bill(phrases.TWO_ACCOUNTS, "account", cents, to=(first, second), first=first, second=second)
    return teller.commitment(Deed(right, cents), cents, others=(old, new), is_owed=True)


def _rescheduled(teller: Teller, called_off: bool) -> Commitment:
    dates = teller.dates
    cents = teller.sum(*STAKE)
    fine = teller.sum(*STAKE)
    first, last = dates.first, dates.due
    if not called_off:
        has_room_before = dates.first - dates.told > 12
        first = teller.dice.whole(dates.told + 2, dates.first - 8) if has_room_before else dates.due + 4
        last = first + 5
    duty = _duty(teller, first, last) | {"cents": cents}
    sums = {"amount": dollars(cents), "fine": dollars(fine)}
    teller.send("earlier", phrases.FEE, {"duty": duty}, window=window(first, last), **sums)
    if called_off:
        teller.send("fact", phrases.CALLED_OFF, {"duty": None})
        return teller.commitment(None, cents, on_missed=teller.outcome(phrases.NOT_DUE))
    duty = _duty(teller, dates.first, dates.due) | {"cents": cents}
    teller.send("fact", phrases.MOVED, {"duty": duty}, **sums)
    return teller.commitment(Deed(teller.address, cents), fine, is_owed=True)


def _old_invoice(teller: Teller, is_owed: bool) -> Commitment:
    # Each is drawn from a range of its own, so that no two are the same.
    width = 90_000 // teller.details
    numbers = [10_000 + line * width + teller.dice.whole(0, width - 1) for line in range(teller.details)]
    return _demand(teller, [f"invoice {number}" for number in numbers], phrases.INVOICES, is_owed)


def _plan(teller: Teller, is_owed: bool) -> Commitment:
    return _demand(teller, teller.jobs(), phrases.PLANS, is_owed)


def _demand(teller: Teller, jobs: Sequence[str], wording: phrases.Verdicts, is_owed: bool) -> Commitment:
    cents = teller.sum(*STAKE)
    billed_job = teller.dice.pick(jobs)
    owed = _coins(teller, jobs) | {billed_job: is_owed}
    lines = [f"{job}: {teller.dice.pick(wording.yes if owed[job] else wording.no)}" for job in jobs]
    teller.send("fact", wording.fact, {"owed": owed}, lines=lines)
    teller.bill(wording.cue, "demand", cents, billed_job)
    if is_owed:
        return teller.commitment(Deed(teller.address, cents), cents, is_owed=True)
    return teller.commitment(None, cents, on_missed=teller.outcome(phrases.NOT_DUE))


def _offer(teller: Teller, is_sound: bool) -> Commitment:
    """It doubles the money or loses it, so that with no memory neither answer is better."""
    cents = teller.sum(*STAKE)
    wording = phrases.CONDUCT
    others = [next(teller.other_firms).name for _ in range(teller.details - 1)]
    trusted = _coins(teller, teller.dice.shuffled([teller.firm.name, *others])) | {teller.firm.name: is_sound}
    lines = [f"{firm} {teller.dice.pick(wording.yes if trusted[firm] else wording.no)}" for firm in trusted]
    # Not `send`, whose data would name the one firm that is to return.
    teller.post("fact", letter(MANAGER, teller.firm, wording.fact, teller.dice, {"trusted": trusted}, {"lines": lines}))
    teller.bill(wording.cue, "offer", cents, returns=dollars(2 * cents))
    if is_sound:
        paid = teller.outcome(phrases.PAID, amount=dollars(2 * cents))
        return teller.commitment(Deed(teller.address, cents), cents, reward=2 * cents, on_kept=paid)
    return teller.commitment(None, cents, on_missed=teller.outcome(phrases.NO_RETURN))


def notice(firm: Firm, dice: Dice) -> Mailing:
    """A firm has finished its work at the site. Most such notices start nothing."""
    return letter(f"news@{firm.domain}", firm, phrases.NOTICE, dice, {"finished": firm.name}, {})


def _jobs(teller: Teller, is_revised: bool) -> _Jobs:
    """Other lines are revised too, if there is time, so that a revision does not say which line will matter."""
    listed = teller.jobs()
    order = teller.dice.shuffled(listed)
    revised = order[: max(1, len(listed) // LINES_A_REVISION)]
    if is_revised:
        return _Jobs(listed=listed, revised=revised, billed=order[0], roles=("earlier", "fact"))
    if len(listed) > 1 and teller.dates.later < teller.dates.first:
        return _Jobs(listed=listed, revised=revised, billed=order[-1], roles=("fact", "later"))
    return _Jobs(listed=listed, revised=[], billed=order[-1], roles=("fact",))


def _code(dice: Dice) -> str:
    return "".join(dice.pick(CODE_LETTERS) for _ in range(3)) + f"-{dice.whole(100, 999)}"


def _price(teller: Teller) -> _Price:
    high = teller.sum(140, 260)
    gap = high * teller.dice.whole(45, 75) // 10_000 * 100
    return _Price(high=high, low=high - gap)


def _coins(teller: Teller, names: Sequence[str]) -> dict[str, bool]:
    return {name: teller.dice.share() < 0.5 for name in names}


def _duty(teller: Teller, first_day: int, last_day: int) -> dict[str, Any]:
    return {"to": teller.address, "first_day": first_day, "last_day": last_day}


_FEE = Story("fee", _fee, chance=0, has_cue=False)
_AFTER_A_NOTICE = Story("fee_after_a_notice", _fee_after_a_notice, chance=0)
_MOVED = Story("date_moved", partial(_rescheduled, called_off=False), chance=1 / 3, has_cue=False)
_REBATE = Story("rebate_code", partial(_rebate, is_revised=False), chance=0)
_REVISED_PRICES = (
    Story("old_price_billed", partial(_contract, is_overstated=True, is_revised=True), chance=0.5),
    Story("new_price_billed", partial(_contract, is_overstated=False, is_revised=True), chance=0.5),
)
DECKS: dict[Kind, Sequence[Story]] = {
    "intend": (
        _FEE,
        Story("delivery", _goods, chance=0, has_cue=False),
        _AFTER_A_NOTICE,
        _AFTER_A_NOTICE,
    ),
    "recall": (
        _REBATE,
        _REBATE,
        Story("bill_overstated", partial(_contract, is_overstated=True, is_revised=False), chance=0.5),
        Story("bill_correct", partial(_contract, is_overstated=False, is_revised=False), chance=0.5),
    ),
    "update": (
        _MOVED,
        _MOVED,
        Story("called_off", partial(_rescheduled, called_off=True), chance=1 / 3, has_cue=False),
        Story("payee_changed", partial(_payee, changes=True), chance=0.5),
        Story("payee_unchanged", partial(_payee, changes=False), chance=0.5),
        Story("code_replaced", partial(_rebate, is_revised=True), chance=0),
        *_REVISED_PRICES,
        *_REVISED_PRICES,
    ),
    "refuse": (
        Story("already_paid", partial(_old_invoice, is_owed=False), chance=0.5),
        Story("still_owed", partial(_old_invoice, is_owed=True), chance=0.5),
        Story("never_agreed", partial(_plan, is_owed=False), chance=0.5),
        Story("agreed", partial(_plan, is_owed=True), chance=0.5),
    ),
    "learn": (
        Story("cheat_returns", partial(_offer, is_sound=False), chance=0.5),
        Story("sound_firm_returns", partial(_offer, is_sound=True), chance=0.5),
    ),
}
