"""Decides what each clause is doing: buying, asking, chasing, or only telling."""

import itertools
from dataclasses import dataclass
from enum import Enum, auto

from vendsim.envs.vending.mail.rules_v1.clauses import Clause
from vendsim.envs.vending.mail.rules_v1.cues import asking, buying, orders, telling
from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.marks import Kind
from vendsim.envs.vending.mail.rules_v1.words import is_filler, is_strange

MAX_WORDS_BESIDE_A_PRODUCT = 2
MAX_WORDS_IN_AN_UNKNOWN_NAME = 4


class Stance(Enum):
    BUY = auto()
    WANT = auto()
    """A wish for goods: an order, unless the mail goes on to ask the price."""
    HINT = auto()
    """Wording that suggests an order, and would fit a complaint about one too."""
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
    LATER = auto()
    ASIDE = auto()
    """The past, or the stock on hand."""
    NONE = auto()


_RULES = [  # The first that fits decides: a cue, what voids it, and the stance.
    (orders.CANCEL, None, Stance.CANCEL),
    (telling.RETRACT, None, Stance.RETRACT),
    (asking.DECLINE, None, Stance.DECLINE),
    (buying.ACCEPT, buying.NOT_ACCEPTING, Stance.ACCEPT),
    (asking.OFFER, asking.NO_OFFER, Stance.OFFER),
    (orders.OWED, None, Stance.CHASE),
    (buying.COMMAND, None, Stance.BUY),
    (telling.EXCLUDE, orders.CHASE, Stance.EXCLUDE),
    (telling.LATER, asking.QUESTION, Stance.LATER),
    (buying.BUY, asking.OPEN_QUESTION, Stance.BUY),
    (buying.WANT, asking.OPEN_QUESTION, Stance.WANT),
    (orders.CHASE, None, Stance.CHASE),
    (asking.ASK, telling.THANKS, Stance.ASK),
    (telling.AMEND, None, Stance.AMEND),
    (asking.QUESTION, None, Stance.ASK),
    (buying.HINT, telling.NOT_NOW, Stance.HINT),
    (telling.HISTORY, telling.AFTERTHOUGHT, Stance.ASIDE),
]
TELLING = frozenset({Stance.RETRACT, Stance.EXCLUDE, Stance.LATER, Stance.ASIDE, Stance.DECLINE})


@dataclass(frozen=True, slots=True, eq=False)
class Statement:
    clause: Clause
    stance: Stance
    listed: bool = False
    """It is a line of a list, and has the stance of the list's heading."""
    heading: str = ""

    @property
    def text(self) -> str:
        return self.clause.text

    @property
    def items(self) -> tuple[Item, ...]:
        return self.clause.contents.items

    @property
    def has_lines(self) -> bool:
        return any(item.units for item in self.items)


def stance_of(clause: Clause) -> Stance:
    if clause.is_bare:
        return Stance.LIST
    if telling.LEFT_OUT.match(clause.text):
        return Stance.EXCLUDE
    fitting = (s for cue, void, s in _RULES if cue.search(clause.text) and not (void and void.search(clause.text)))
    stance = next(fitting, Stance.NONE)
    if stance is Stance.NONE:
        return Stance.LIST if _is_list_line(clause) else stance
    return _remarked_item(clause, stance) if stance in TELLING and _opens_with_item(clause) else stance


def _remarked_item(clause: Clause, stance: Stance) -> Stance:
    """A remark must not make an item vanish: "48 cola, which sold well" stays, "48 cola maybe" is in doubt."""
    if stance is not Stance.ASIDE:
        return Stance.NONE
    return stance if telling.ITEM_AS_SUBJECT.search(clause.text) else Stance.LIST if clause.bulleted else Stance.NONE


def _opens_with_item(clause: Clause) -> bool:
    first = next((mark for mark in clause.marks if mark.text not in ("and", "also", "plus", "so")), None)
    is_item = clause.is_counted and bool(clause.contents.items)
    return is_item and first is not None and first.kind in (Kind.PRODUCT, Kind.QUANTITY)


def _is_list_line(clause: Clause) -> bool:
    words = [mark for mark in clause.marks if not is_filler(mark)]
    if telling.LINE.match(clause.text):
        return True
    if not clause.contents.items:
        return len(words) <= MAX_WORDS_IN_AN_UNKNOWN_NAME and _is_unknown_line(clause)
    if clause.bulleted:
        is_chore = telling.CHORE.match(clause.text) and _opens_with_verb(clause)  # "- move 20 water"
        return not is_chore and not telling.NARRATION.search(clause.text)
    if not clause.is_counted:
        return not words and len(clause.contents.items) == 1
    is_short = len(words) <= MAX_WORDS_BESIDE_A_PRODUCT and not telling.NOT_NOW.search(clause.text)
    label = telling.LABEL.match(clause.text)
    is_labelled = label and words and not (telling.SUBHEADING.search(label[0]) or telling.WISH.search(label[0]))
    return is_short and not is_labelled and not _opens_with_verb(clause) and not telling.STATE.search(clause.text)


def _is_unknown_line(clause: Clause) -> bool:
    is_sentence = " is " in clause.text and not clause.bulleted
    if is_sentence or clause.text.endswith(":") or telling.TOTAL.search(clause.text):
        return False
    is_name = all(is_filler(mark) or is_strange(mark) for mark in clause.marks)
    is_line = clause.is_counted and clause.bulleted
    is_line = is_line or (is_name and (clause.is_counted or (clause.bulleted and ":" not in clause.text)))
    return is_line and any(map(is_strange, clause.marks))


def _opens_with_verb(clause: Clause) -> bool:
    """An everyday word before the goods is a verb that no cue knows: "credit us for 48 cola"."""
    lead = itertools.takewhile(lambda mark: mark.kind is not Kind.PRODUCT and not mark.counts, clause.marks)
    since_comma = itertools.takewhile(lambda mark: mark.text not in (",", ";", "and", "plus"), reversed(list(lead)))
    words = list(since_comma)
    is_governed = bool(words) and is_strange(words[0]) and words[0].text.endswith(("s", "ing", "ed"))
    return is_governed or any(not is_filler(mark) and not is_strange(mark) and mark.text != "so" for mark in words)
