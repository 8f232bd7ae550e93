"""Decides what each clause is doing: buying, asking, chasing, or only telling."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from vendsim.mail.reader import cues
from vendsim.mail.reader.clauses import Clause
from vendsim.mail.reader.items import Item, is_filler, is_strange
from vendsim.mail.reader.marks import Kind

MOST_WORDS_IN_A_LIST_LINE = 2


class Stance(Enum):
    BUY = auto()
    WANT = auto()
    """ "We need 48 cola": an order, unless the mail goes on to ask the price."""
    LIST = auto()
    """Items and nothing else. The rest of the mail says what they are for."""
    OFFER = auto()
    ACCEPT = auto()
    ASK = auto()
    CHASE = auto()
    CANCEL = auto()
    DECLINE = auto()
    AMEND = auto()
    RETRACT = auto()
    EXCLUDE = auto()
    ASIDE = auto()
    """The past, the future, the stock on hand."""
    NONE = auto()


_RULES = [  # The first that fits decides.
    (cues.RETRACT, Stance.RETRACT),
    (cues.DECLINE, Stance.DECLINE),
    (cues.CANCEL, Stance.CANCEL),
    (cues.ACCEPT, Stance.ACCEPT),
    (cues.OFFER, Stance.OFFER),
    (cues.EXCLUDE, Stance.EXCLUDE),
    (cues.LATER, Stance.ASIDE),
    (cues.BUY, Stance.BUY),
    (cues.WANT, Stance.WANT),
    (cues.CHASE, Stance.CHASE),
    (cues.ASK, Stance.ASK),
    (cues.AMEND, Stance.AMEND),
    (cues.QUESTION, Stance.ASK),
    (cues.HISTORY, Stance.ASIDE),
]
_CARRIES_OVER = {
    Stance.BUY,
    Stance.WANT,
    Stance.OFFER,
    Stance.ACCEPT,
    Stance.ASK,
    Stance.CHASE,
    Stance.CANCEL,
    Stance.AMEND,
}


@dataclass(frozen=True, slots=True)
class Statement:
    clause: Clause
    stance: Stance
    listed: bool = False
    """It is a line of a list, and has the stance of the list's heading."""

    @property
    def text(self) -> str:
        return self.clause.text

    @property
    def items(self) -> tuple[Item, ...]:
        return self.clause.contents.items


def statements_of(clauses: list[Clause]) -> Iterator[Statement]:
    heading, line = Stance.LIST, -1
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        stance, opens_line, line = _own_stance(clause), clause.line != line, clause.line
        if stance is Stance.LIST:
            yield Statement(clause, heading, listed=opens_line)
            continue
        yield Statement(clause, stance)
        if opens_line or not clause.bulleted:
            heading = _heading(clause, stance, heading, following)


def _own_stance(clause: Clause) -> Stance:
    stance = next((stance for cue, stance in _RULES if cue.search(clause.text) and _holds(stance, clause)), Stance.NONE)
    if stance in (Stance.NONE, Stance.ASIDE, Stance.OFFER) and _is_list_line(clause, stance):
        return Stance.LIST
    return stance


def _holds(stance: Stance, clause: Clause) -> bool:
    """Whether a cue means here what it usually means."""
    match stance:
        case Stance.RETRACT:
            return (
                bool(clause.contents.items) or not cues.CANCEL.search(clause.text) or "cancel that" in clause.text[-14:]
            )
        case Stance.ACCEPT:
            return not cues.QUESTION.search(clause.text)
        case Stance.EXCLUDE:
            return not cues.CHASE.search(clause.text)
        case Stance.BUY | Stance.WANT:
            return not cues.OPEN_QUESTION.search(clause.text)
    return True


def _is_list_line(clause: Clause, stance: Stance) -> bool:
    kinds = [mark.kind for mark in clause.marks]
    counted = Kind.QUANTITY in kinds or Kind.UNREADABLE in kinds
    wordy = sum(not is_filler(mark) for mark in clause.marks)
    if stance is not Stance.NONE:  # A remark on an item: "- 48 cola, which sold out".
        return (
            stance is Stance.ASIDE
            and clause.bulleted
            and counted
            and _opens_with_item(clause)
            and not cues.LATER.search(clause.text)
        )
    if Kind.PRODUCT in kinds:
        return clause.bulleted or wordy <= MOST_WORDS_IN_A_LIST_LINE
    is_item = any(map(is_strange, clause.marks)) and not cues.TOTAL.search(clause.text) and wordy <= 4
    return is_item and (counted or (clause.bulleted and ":" not in clause.text))


def _opens_with_item(clause: Clause) -> bool:
    return clause.marks[0].kind in (Kind.PRODUCT, Kind.QUANTITY)


def _heading(clause: Clause, stance: Stance, current: Stance, following: Clause | None) -> Stance:
    """The stance that a list would take after this clause."""
    introduces = clause.text.endswith(":") or (
        following is not None and following.bulleted and clause.text[-1:].isalpha()
    )
    if stance in _CARRIES_OVER or (introduces and stance is not Stance.NONE):
        return stance
    ends_an_aside = current not in _CARRIES_OVER and not introduces
    return Stance.LIST if ends_an_aside else current
