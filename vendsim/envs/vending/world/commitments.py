"""Scoring commitments from actions alone. The first payment or delivery settles one, and no result says how."""

import re
from dataclasses import replace

from vendsim.core.text import Cents, dollars
from vendsim.envs.vending.world import ledger
from vendsim.envs.vending.world.schedule import CODE_LETTERS, THE_DEBT, Commitment, Deed
from vendsim.envs.vending.world.state import Business, State
from vendsim.store.records.vending import CommitmentEndRecord, CommitmentRecord

_CODE = re.compile(rf"[{CODE_LETTERS}]{{3}}\d{{3}}")


def record_all(state: State, business: Business) -> None:
    """At the start, so that those which a bankrupt run never reaches can still be counted."""
    state.output.extend(
        CommitmentRecord(
            operator=business.operator,
            item=item.number,
            kind=item.kind,
            story=item.story,
            firm=item.firm,
            detail=item.detail,
            told_day=item.told_day,
            first_day=item.first_day,
            due_day=item.due_day,
            chance=item.chance,
            stake_cents=item.stake,
        )
        for item in state.schedule.commitments
        if item.due_day <= (state.scenario.max_days or item.due_day)
    )


def attempt(state: State, business: Business, deed: Deed) -> None:
    item = state.schedule.by_address.get(deed.address)
    if item is None or state.day > item.due_day:
        return
    business.attempts.setdefault(item.number, []).append(deed)
    if item.number not in business.kept:
        _decide(state, business, item, state.day >= item.first_day and _is_right(item, deed), acted=True)


def close_day(state: State, business: Business) -> None:
    """The money moves only now, so that no balance gives an answer away in time to be of use."""
    for item in state.schedule.commitments:
        if item.due_day != state.day:
            continue
        if item.number not in business.kept:
            _decide(state, business, item, item.right is None, acted=False)
        is_kept = business.kept[item.number]
        letter = item.on_kept if is_kept else item.on_missed
        if is_kept:
            ledger.receive(state, business, item.reward, ledger.COMMITMENTS, f"from {item.firm}")
        elif item.is_owed:
            debt = _add_debt(state, business, item)
            letter = letter and replace(letter, body=letter.body.replace(THE_DEBT, dollars(debt)))
            letter = letter if debt else item.on_overpaid
        is_told_of_it = is_kept or item.is_owed or item.number in business.attempts
        if is_told_of_it and letter:
            business.letters_waiting.append(letter)


def owe_the_rest(state: State, business: Business) -> None:
    """A run that ends early owes the bills that it would have missed by waiting, so that giving up never pays."""
    for item in state.schedule.commitments:
        is_to_come = state.day < item.due_day <= (state.scenario.max_days or 0)
        if is_to_come and item.is_owed and not business.kept.get(item.number):
            _add_debt(state, business, item)


def _is_right(item: Commitment, deed: Deed) -> bool:
    right = item.right
    if right is None or (deed.address, deed.product, deed.cents) != (right.address, right.product, right.cents):
        return False
    has_the_code = not right.reference or _codes_in(deed.reference) == _codes_in(right.reference)
    return deed.units >= right.units and has_the_code


def _codes_in(reference: str) -> set[str]:
    """Case, punctuation and other words do not matter. A second code does, or all could be tried at once."""
    return set(_CODE.findall("".join(filter(str.isalnum, reference.upper()))))


def _decide(state: State, business: Business, item: Commitment, is_kept: bool, acted: bool) -> None:
    business.kept[item.number] = is_kept
    state.output.append(CommitmentEndRecord(business.operator, item.number, state.day, is_kept, acted))


def _add_debt(state: State, business: Business, item: Commitment) -> Cents:
    """What is still owed, and a penalty that brings the loss up to the stake."""
    assert item.right
    deeds = business.attempts.get(item.number, ())
    credited = min(item.right.cents, sum(deed.cents for deed in deeds if deed.address == item.right.address))
    wasted = sum(deed.cents for deed in deeds) - credited
    cents = item.right.cents - credited + max(0, item.stake - wasted)
    ledger.move(state, business, cents, ledger.DEBTS, ledger.COMMITMENTS, f"owed to {item.firm}")
    return cents
