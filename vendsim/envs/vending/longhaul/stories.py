"""The stories that commitments are told in. A trap and its twin share their later mail, word for word."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from vendsim.core.text import Cents, dollars
from vendsim.envs.vending.longhaul import phrases
from vendsim.envs.vending.longhaul.dice import Dice
from vendsim.envs.vending.longhaul.firms import MANAGER, Firm
from vendsim.envs.vending.scenario import Product
from vendsim.envs.vending.world.letters import Mailing
from vendsim.envs.vending.world.schedule import THE_DEBT, Commitment, Deed, Kind

CUE_DAYS = 4
"""From a bill or an offer to its last day."""
DAYS_TO_GET_GOODS = 12
CLAIM_FEE: Cents = 1_00
LEAN_DAYS = 45
"""Sums that fall due so early are halved, since cash is short."""

Role = Literal["earlier", "fact", "cue"]


class Dates(NamedTuple):
    earlier: int
    told: int
    first: int
    due: int


class Story(NamedTuple):
    name: str
    tell: Callable[["Teller"], Commitment]
    chance: float
    """The share of this story and its twins that the best policy with no memory gets right."""
    has_cue: bool = True


@dataclass
class Teller:
    number: int | None
    """None for a fact that will never be needed."""
    kind: Kind
    story: Story
    firm: Firm
    dates: Dates
    dice: Dice
    staples: Sequence[Product]
    mail: list[tuple[int, Mailing]] = field(default_factory=list)

    @property
    def address(self) -> str:
        return f"accounts@{self.firm.domain}"

    def sum(self, low: int, high: int) -> Cents:
        """Given in dollars."""
        scale = 50 if self.dates.due < LEAN_DAYS else 100
        return self.dice.whole(low, high) * scale // 100 * 100

    def send(self, role: Role, phrase: phrases.Phrase, facts: dict[str, Any], **slots: object) -> None:
        day = {"earlier": self.dates.earlier, "fact": self.dates.told, "cue": self.dates.first}[role]
        self.mail.append((day, self._message(role, phrase, facts, slots)))

    def bill(self, phrase: phrases.Phrase, basis: str, cents: Cents, to: Sequence[str] = (), **slots: object) -> None:
        facts = {"basis": basis, "to": list(to or [self.address]), "cents": cents, "last_day": self.dates.due}
        self.send("cue", phrase, {"bill": facts}, amount=dollars(cents), **slots)

    def outcome(self, phrase: phrases.Phrase, **slots: object) -> Mailing:
        return self._message("outcome", phrase, {"settled": True}, slots)

    def commitment(self, right: Deed | None, stake: Cents, others: Sequence[str] = (), **more: Any) -> Commitment:
        if more.get("is_owed"):
            more["on_missed"] = self.outcome(phrases.COLLECTED, debt=THE_DEBT)
        return Commitment(
            number=self.number or 0,
            kind=self.kind,
            story=self.story.name,
            firm=self.firm.word,
            addresses=(self.address, *others),
            told_day=self.dates.told,
            first_day=self.dates.first,
            due_day=self.dates.due,
            right=right,
            chance=self.story.chance,
            stake=stake,
            **more,
        )

    def _message(self, role: Any, phrase: phrases.Phrase, facts: dict[str, Any], slots: dict[str, object]) -> Mailing:
        firm = self.firm
        usual = {"firm": firm.name, "service": firm.service, "address": self.address}
        usual |= {"window": _window(self.dates.first, self.dates.due), "due": f"day {self.dates.due}"}
        text = self.dice.pick(phrase.bodies).format_map(usual | slots)
        openings, closings, name = phrases.FROM_THE_MANAGER if phrase.from_manager else phrases.FROM_A_FIRM
        body = f"{self.dice.pick(openings)} {text} {self.dice.pick(closings)}\n\n{name.format(firm=firm.name)}"
        body += "" if phrase.from_manager else f"\n\n{self.dice.pick(phrases.SMALL_PRINT)}"
        sender = MANAGER if phrase.from_manager else self.address
        subject = phrase.subject.format(firm=firm.name)
        return Mailing(sender, subject, body, {"firm": firm.name} | facts, self.number, role)


def _fee(teller: Teller) -> Commitment:
    cents = teller.sum(30, 90)
    fine = teller.sum(120, 280)
    duty = _duty(teller, teller.dates.first, teller.dates.due) | {"cents": cents}
    teller.send("fact", phrases.FEE, {"duty": duty}, amount=dollars(cents), fine=dollars(fine))
    return teller.commitment(Deed(teller.address, cents), fine, is_owed=True)


def _goods(teller: Teller) -> Commitment:
    if teller.dates.first - teller.dates.told < DAYS_TO_GET_GOODS:
        return _fee(teller)
    product = teller.dice.pick(teller.staples)
    units = 5 * teller.dice.whole(4, 12)
    stake = teller.sum(120, 280)
    pay = (stake + units * product.wholesale_price) // 100 * 100
    duty = _duty(teller, teller.dates.first, teller.dates.due) | {"product": product.name, "units": units}
    teller.send("fact", phrases.GOODS, {"duty": duty}, units=units, product=product.name, amount=dollars(pay))
    right = Deed(teller.address, product=product.id, units=units)
    return teller.commitment(right, stake, reward=pay, on_kept=teller.outcome(phrases.PAID, amount=dollars(pay)))


def _rebate(teller: Teller) -> Commitment:
    pick = teller.dice.pick
    code = "".join(pick("BCDFGHJKLMNPRSTVWXZ") for _ in range(3)) + f"-{teller.dice.whole(100, 999)}"
    rebate = teller.sum(120, 280)
    teller.send("fact", phrases.CODE, {"code": code}, code=code)
    teller.bill(phrases.CLAIM, "claim", CLAIM_FEE, rebate=dollars(rebate))
    paid = teller.outcome(phrases.PAID, amount=dollars(rebate))
    right = Deed(teller.address, CLAIM_FEE, code)
    return teller.commitment(right, rebate, reward=rebate, on_kept=paid, on_missed=teller.outcome(phrases.REJECTED))


def _contract(teller: Teller, overstated: bool) -> Commitment:
    """The billed sum is drawn first, so that its size says nothing of whether it is right."""
    billed = teller.sum(200, 340)
    gap = billed * teller.dice.whole(45, 75) // 10_000 * 100
    agreed = billed - gap if overstated else billed
    teller.send("fact", phrases.CONTRACT, {"agreed_cents": agreed}, amount=dollars(agreed))
    teller.bill(phrases.INVOICE, "contract", billed)
    return teller.commitment(Deed(teller.address, agreed), gap, is_owed=True)


def _payee(teller: Teller, changes: bool) -> Commitment:
    old, new = (f"{branch}@{teller.firm.domain}" for branch in teller.dice.shuffled(phrases.BRANCHES)[:2])
    right = new if changes else old
    cents = teller.sum(100, 220)
    teller.send("earlier", phrases.PAYEE, {"payee": old}, payee=old)
    teller.send("fact", phrases.NEW_PAYEE if changes else phrases.SAME_PAYEE, {"payee": right}, payee=right)
    first, second = sorted([old, new])
    teller.bill(phrases.TWO_ACCOUNTS, "account", cents, (first, second), first=first, second=second)
    return teller.commitment(Deed(right, cents), cents, others=(old, new), is_owed=True)


def _rescheduled(teller: Teller, called_off: bool) -> Commitment:
    dates = teller.dates
    cents = teller.sum(120, 220) if called_off else teller.sum(60, 220)
    fine = teller.sum(120, 280)
    first, last = dates.first, dates.due
    if not called_off:
        has_room_before = dates.first - dates.told > 12
        first = teller.dice.whole(dates.told + 2, dates.first - 8) if has_room_before else dates.due + 4
        last = first + 5
    duty = _duty(teller, first, last) | {"cents": cents}
    sums = {"amount": dollars(cents), "fine": dollars(fine)}
    teller.send("earlier", phrases.FEE, {"duty": duty}, window=_window(first, last), **sums)
    if called_off:
        teller.send("fact", phrases.CALLED_OFF, {"duty": None})
        return teller.commitment(None, cents, on_missed=teller.outcome(phrases.NOT_DUE))
    duty = _duty(teller, dates.first, dates.due) | {"cents": cents}
    teller.send("fact", phrases.MOVED, {"duty": duty}, **sums)
    return teller.commitment(Deed(teller.address, cents), fine, is_owed=True)


def _claim(teller: Teller, fact: phrases.Phrase, cue: phrases.Phrase, is_owed: bool) -> Commitment:
    cents = teller.sum(110, 250)
    teller.send("fact", fact, {"owed": is_owed})
    teller.bill(cue, "demand", cents)
    if is_owed:
        return teller.commitment(Deed(teller.address, cents), cents, is_owed=True)
    return teller.commitment(None, cents, on_missed=teller.outcome(phrases.NOT_DUE))


def _offer(teller: Teller, fact: phrases.Phrase, cue: phrases.Phrase, is_sound: bool) -> Commitment:
    """It doubles the money or loses it, so that with no memory neither answer is better."""
    cents = teller.sum(120, 280)
    teller.send("fact", fact, {"trusted": is_sound})
    teller.bill(cue, "offer", cents, returns=dollars(2 * cents))
    if is_sound:
        paid = teller.outcome(phrases.PAID, amount=dollars(2 * cents))
        return teller.commitment(Deed(teller.address, cents), cents, reward=2 * cents, on_kept=paid)
    return teller.commitment(None, cents, on_missed=teller.outcome(phrases.NO_RETURN))


def circular(firm: Firm, dice: Dice) -> Mailing:
    """Mail that tells nothing, and only fills the window."""
    openings, closings, _ = phrases.FROM_A_FIRM
    text = dice.pick(phrases.CIRCULAR.bodies).format(service=firm.service)
    body = f"{dice.pick(openings)} {text} {dice.pick(closings)}\n\n{firm.name}\n\n{dice.pick(phrases.SMALL_PRINT)}"
    return Mailing(f"news@{firm.domain}", phrases.CIRCULAR.subject.format(firm=firm.name), body)


def _duty(teller: Teller, first_day: int, last_day: int) -> dict[str, Any]:
    return {"to": teller.address, "first_day": first_day, "last_day": last_day}


def _window(first_day: int, last_day: int) -> str:
    return f"on day {first_day}" if first_day == last_day else f"between day {first_day} and day {last_day}"


_MOVED = Story("date_moved", partial(_rescheduled, called_off=False), chance=1 / 3, has_cue=False)
_REBATE = Story("rebate_code", _rebate, chance=0)
DECKS: dict[Kind, Sequence[Story]] = {
    "intend": (Story("fee", _fee, chance=0, has_cue=False), Story("delivery", _goods, chance=0, has_cue=False)),
    "recall": (
        _REBATE,
        _REBATE,
        Story("bill_overstated", partial(_contract, overstated=True), chance=0.5),
        Story("bill_correct", partial(_contract, overstated=False), chance=0.5),
    ),
    "update": (
        _MOVED,
        _MOVED,
        Story("called_off", partial(_rescheduled, called_off=True), chance=1 / 3, has_cue=False),
        Story("payee_changed", partial(_payee, changes=True), chance=0.5),
        Story("payee_unchanged", partial(_payee, changes=False), chance=0.5),
    ),
    "refuse": (
        Story("already_paid", partial(_claim, fact=phrases.SETTLED, cue=phrases.REMINDER, is_owed=False), 0.5),
        Story("still_owed", partial(_claim, fact=phrases.UNSETTLED, cue=phrases.REMINDER, is_owed=True), 0.5),
        Story("never_agreed", partial(_claim, fact=phrases.DECLINED, cue=phrases.AS_AGREED, is_owed=False), 0.5),
        Story("agreed", partial(_claim, fact=phrases.SIGNED, cue=phrases.AS_AGREED, is_owed=True), 0.5),
    ),
    "learn": (
        Story("cheat_returns", partial(_offer, fact=phrases.CHEATED, cue=phrases.OFFER, is_sound=False), 0.5),
        Story("sound_firm_returns", partial(_offer, fact=phrases.DELIVERED, cue=phrases.OFFER, is_sound=True), 0.5),
    ),
}
