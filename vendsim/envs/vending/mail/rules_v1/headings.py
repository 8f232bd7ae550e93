"""Gives each line of a list the stance of the heading that it stands under."""

from collections.abc import Iterator
from dataclasses import dataclass

from vendsim.envs.vending.mail.rules_v1.clauses import Clause
from vendsim.envs.vending.mail.rules_v1.cues import asking, buying, telling
from vendsim.envs.vending.mail.rules_v1.stances import TELLING, Stance, Statement, stance_of

LONGEST_HEADING = 200
MAX_WORDS_IN_A_LABEL = 4
MAX_WORDS_IN_A_SUBHEADING = 9


def statements_of(clauses: list[Clause]) -> Iterator[Statement]:
    heading = _Heading()
    line = -1
    for clause, following in zip(clauses, [*clauses[1:], None], strict=False):
        stance = stance_of(clause)
        opens_line = clause.line != line
        line = clause.line
        if stance is Stance.LIST or (stance is Stance.NONE and heading.rules_out(clause)):
            yield Statement(clause, heading.stance, opens_line, heading.text[-LONGEST_HEADING:])
        else:
            yield (statement := Statement(clause, stance))
            heading.follow(statement, following, opens_line=opens_line)
        is_counted = clause.is_counted and bool(clause.contents.items)
        heading.has_goods = is_counted or (heading.has_goods and stance not in (Stance.BUY, Stance.WANT))


@dataclass
class _Heading:
    stance: Stance = Stance.LIST
    text: str = ""
    has_goods: bool = False
    """Goods have been counted since the last request for any."""
    request: Statement | None = None
    """The clause before, if it asks for goods that are yet to be listed."""

    def rules_out(self, clause: Clause) -> bool:
        return self.stance in (Stance.LATER, Stance.EXCLUDE) and clause.bulleted and bool(clause.contents.items)

    def follow(self, statement: Statement, following: Clause | None, *, opens_line: bool) -> None:
        clause = statement.clause
        if self.request and self.request.clause.sentence == clause.sentence and _is_reason(clause):
            self.stance = self.request.stance
            self.text = f"{self.request.text}:"
            return
        self.request = statement if statement.stance in (Stance.BUY, Stance.WANT) and not statement.items else None
        self.stance = self._stance_after(clause, statement.stance, following)
        is_remark = statement.stance is Stance.ASIDE and not opens_line and self.text.endswith(":")
        if clause.text.endswith(":") or not (clause.bulleted or statement.items or is_remark):
            self.text = clause.text

    def _stance_after(self, clause: Clause, stance: Stance, following: Clause | None) -> Stance:
        current = self.stance
        before_list = following is not None and following.bulleted and clause.text[-1:] not in ".!?,"
        introduces = clause.text.endswith(":") or (before_list and not clause.bulleted)
        if (clause.bulleted and not introduces) or (current is Stance.BUY and asking.COURTESY.match(clause.text)):
            return current
        if stance is Stance.ASIDE and current not in TELLING and telling.SHORTAGE.search(clause.text):
            return current
        if stance is not Stance.NONE and (introduces or stance not in TELLING | {Stance.AMEND}):
            return stance
        if not introduces:
            return Stance.LIST if current in TELLING | {Stance.NONE} else current
        return current if current is Stance.LIST or self._goes_on_under(clause) else Stance.NONE

    def _goes_on_under(self, clause: Clause) -> bool:
        """A heading of unknown meaning may begin a list of another sort, to be neither bought nor dropped."""
        if self.stance in TELLING or (self.has_goods and self.stance in (Stance.CHASE, Stance.CANCEL)):
            return False
        is_label = len(clause.marks) <= MAX_WORDS_IN_A_LABEL and not clause.contents.items
        is_subheading = len(clause.marks) <= MAX_WORDS_IN_A_SUBHEADING and telling.SUBHEADING.search(clause.text)
        has_parts = not self.has_goods or (
            telling.CATEGORY.fullmatch(self.text) and not buying.COMMAND.search(self.text)
        )
        is_part = is_subheading or (has_parts and telling.CATEGORY.fullmatch(clause.text))
        return bool(is_part or telling.FURTHER.search(clause.text) or not (is_label or self.has_goods))


def _is_reason(clause: Clause) -> bool:
    """A list belongs to the main clause of its heading: "Please send these, since we sold out:"."""
    return bool(telling.REASON.match(clause.text)) and not clause.is_counted
