"""What a story is told with: its firm, its dates, its dice, and the mail that it has written so far."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from vendsim.core.text import Cents, dollars
from vendsim.envs.vending.longhaul import phrases
from vendsim.envs.vending.longhaul.dice import Dice
from vendsim.envs.vending.longhaul.firms import MANAGER, Firm
from vendsim.envs.vending.scenario import Product
from vendsim.envs.vending.world.letters import Mailing
from vendsim.envs.vending.world.schedule import THE_DEBT, Commitment, Deed, Kind

CUE_DAYS = 4
"""From a bill, an offer or a notice to the last day for acting on it."""
LEAN_DAYS = 45
"""Sums that fall due so early are halved, since cash is short."""

Role = Literal["earlier", "fact", "later", "cue"]


class Dates(NamedTuple):
    earlier: int
    told: int
    later: int
    """When something else that the same letter told may be revised."""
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
    """None for a story that will come to nothing."""
    kind: Kind
    story: Story
    firm: Firm
    other_firms: Iterator[Firm]
    details: int
    """The lines in a letter that has a list."""
    dates: Dates
    dice: Dice
    staples: Sequence[Product]
    mail: list[tuple[int, Mailing]] = field(default_factory=list)

    @property
    def address(self) -> str:
        return self.firm.address

    def sum(self, low: int, high: int) -> Cents:
        """Given in dollars."""
        scale = 50 if self.dates.due < LEAN_DAYS else 100
        return self.dice.whole(low, high) * scale // 100 * 100

    def jobs(self) -> list[str]:
        return self.dice.shuffled(phrases.JOBS)[: self.details]

    def post(self, role: Role, message: Mailing) -> None:
        dates = self.dates
        day = {"earlier": dates.earlier, "fact": dates.told, "later": dates.later, "cue": dates.first}[role]
        self.mail.append((day, replace(message, item=self.number, role=role)))

    def send(self, role: Role, phrase: phrases.Phrase, facts: dict[str, Any], **slots: object) -> None:
        self.post(role, self._message(phrase, {"firm": self.firm.name} | facts, slots))

    def bill(
        self, phrase: phrases.Phrase, basis: str, cents: Cents, job: str = "", to: Sequence[str] = (), **slots: object
    ) -> None:
        bill = {"basis": basis, "job": job, "to": list(to or [self.address]), "cents": cents}
        self.send("cue", phrase, {"bill": bill | {"last_day": self.dates.due}}, amount=dollars(cents), job=job, **slots)

    def outcome(self, phrase: phrases.Phrase, **slots: object) -> Mailing:
        message = self._message(phrase, {"firm": self.firm.name, "settled": True}, slots)
        return replace(message, item=self.number, role="outcome")

    def commitment(self, right: Deed | None, stake: Cents, others: Sequence[str] = (), **more: Any) -> Commitment:
        if more.get("is_owed"):
            more["on_missed"] = self.outcome(phrases.COLLECTED, debt=THE_DEBT)
            more["on_overpaid"] = self.outcome(phrases.OVERPAID)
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

    def _message(self, phrase: phrases.Phrase, facts: dict[str, Any], slots: dict[str, object]) -> Mailing:
        usual = {"address": self.address, "due": f"day {self.dates.due}"}
        usual["window"] = window(self.dates.first, self.dates.due)
        sender = MANAGER if phrase.from_manager else self.address
        return letter(sender, self.firm, phrase, self.dice, facts, usual | slots)


def letter(
    sender: str, firm: Firm, phrase: phrases.Phrase, dice: Dice, facts: dict[str, Any], slots: Mapping[str, Any]
) -> Mailing:
    """A slot called `lines` is set out as a list, after the text."""
    openings, closings, name = phrases.FROM_THE_MANAGER if phrase.from_manager else phrases.FROM_A_FIRM
    text = dice.pick(phrase.bodies).format(firm=firm.name, service=firm.service, **slots)
    lines = "".join(f"\n- {line}" for line in slots.get("lines", ()))
    closing = ("\n" if lines else " ") + dice.pick(closings)
    body = f"{dice.pick(openings)} {text}{lines}{closing}\n\n{name.format(firm=firm.name)}"
    return Mailing(sender, phrase.subject.format(firm=firm.name), body, facts)


def window(first_day: int, last_day: int) -> str:
    return f"on day {first_day}" if first_day == last_day else f"between day {first_day} and day {last_day}"
