"""Where each commitment's fact was when the agent needed it: in view, only in its memory, or cut away.

Each firm's name is its own, so a note or a message is taken to hold the fact if it names the firm. A code or
a price is one line of a list, so its number must be there as well.
"""

import json
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from vendsim.core.agent import MAIN
from vendsim.core.records import ActionRecord, CutRecord, MessageRecord, NoteRecord
from vendsim.runner.kept import Kept, Shown
from vendsim.store import findings
from vendsim.store.journal import Journal
from vendsim.store.records.findings import FactRecord
from vendsim.store.records.vending import CommitmentEmailRecord, CommitmentEndRecord, CommitmentRecord, EmailReadRecord

# Notes and arguments are JSON, where an escape such as \n would run into the next word.
_WORD = re.compile(r"\\+(?:u[0-9a-f]{4}|[nrt])|([a-z]+|\d+)")
# In these stories the fact only confirms an earlier mail, so a note of that one will do.
_CONFIRMATIONS = ("payee_unchanged",)
_NEAREST_FIRST = ("in_view", "only_in_memory", "cut_away", "unknown")


def locate_facts(journal: Journal) -> None:
    """Store them for all the commitments that have been decided."""
    commitments = journal.read(CommitmentRecord)
    for operator in {item.operator for item in commitments}:
        own = {item.item: item for item in commitments if item.operator == operator}
        # These come first: a run under way can then only have more of the other rows, never fewer.
        ends = journal.read(CommitmentEndRecord, operator)
        run = _Run(journal, operator, {item.firm.lower(): item.detail for item in own.values()})
        facts = [run.locate(own[end.item], end) for end in ends if end.item in own]
        findings.replace(journal.store, (journal.run_id, operator), [FactRecord], facts)


class _Fact(NamedTuple):
    firm: str
    read: int
    """The step at which it was read."""
    cue: int | None
    """The step at which the bill or offer was read, which names the firm too but does not hold the fact."""

    def is_news_at(self, step: int) -> bool:
        """What was written earlier is of an older fact, and what was written later may be of the bill alone."""
        return self.read <= step and (self.cue is None or step < self.cue)


class _Run:
    """Each text is read once, into an index by firm."""

    def __init__(self, journal: Journal, operator: int, details: dict[str, str]) -> None:
        self._details = details
        read_at = {read.email_id: read.step for read in journal.read(EmailReadRecord, operator)}
        emails = journal.read(CommitmentEmailRecord, operator)
        self._read_at = {(email.item, email.role): read_at.get(email.email_id) for email in emails}
        messages = journal.read(MessageRecord, operator)
        self._messages = [row for row in messages if row.thread == MAIN and row.step]
        self._is_program = bool(messages) and not self._messages
        self._replies = [row for row in self._messages if row.role == "assistant"]
        self._tokens_before = [0, *accumulate(row.tokens for row in self._messages)]
        self._cuts = [cut for cut in journal.read(CutRecord, operator) if cut.thread == MAIN]
        self._pinned = [self._named(cut.pinned or "") for cut in self._cuts]
        self._actions = {action.step: action for action in journal.read(ActionRecord, operator)}
        self._index_messages()
        self._kept = Kept(journal, operator)
        self._index_notes(self._kept.notes())

    def locate(self, item: CommitmentRecord, end: CommitmentEndRecord) -> FactRecord:
        place = "never_read"
        lag = None
        read = self._read_at.get((item.item, "fact"))
        if read is not None and read <= end.step:
            cue = self._read_at.get((item.item, "cue"))
            fact = _Fact(firm=item.firm.lower(), read=read, cue=cue if cue and cue <= end.step else None)
            replies = self._deciding_replies(fact, item, end)
            place = self._place(fact, replies, end)
            if item.story in _CONFIRMATIONS and (earlier := self._read_at.get((item.item, "earlier"))):
                place = min(place, self._place(fact._replace(read=earlier), replies, end), key=_NEAREST_FIRST.index)
            lag = self._tokens_between(read, replies[0]) if replies else None
        return FactRecord(operator=item.operator, item=item.item, fact_was=place, lag_tokens=lag)

    def _index_messages(self) -> None:
        self._mentions: dict[str, list[MessageRecord]] = defaultdict(list)
        for row in self._messages:
            for firm in self._named(f"{row.text} {row.extra}"):
                self._mentions[firm].append(row)
        self._edits: dict[int, list[tuple[int, str]]] = defaultdict(list)
        for cut in self._cuts:
            for position, text in json.loads(cut.edits or "{}").items():
                self._edits[int(position)].append((cut.position, text))

    def _index_notes(self, notes: Iterable[NoteRecord]) -> None:
        """For each firm, the writes that name it, each with the step at which it was replaced or deleted."""
        named = [
            (note._replace(value=None), self._named(f"{note.key} {note.value}" if note.value else "")) for note in notes
        ]
        self._has_notes = bool(named)
        self._writes: dict[str, list[tuple[int, int | None]]] = defaultdict(list)
        replaced_at: dict[tuple[str, str], int] = {}
        for note, firms in sorted(named, key=lambda pair: -pair[0].step):
            for firm in firms:
                self._writes[firm].append((note.step, replaced_at.get((note.memory, note.key))))
            replaced_at[note.memory, note.key] = note.step

    def _named(self, text: str) -> Counter[str]:
        words = Counter(_WORD.findall(text.lower()))
        return Counter({firm: words[firm] for firm in words.keys() & self._details if self._has_detail(firm, words)})

    def _has_detail(self, firm: str, words: Counter[str]) -> bool:
        """A price may be noted in cents."""
        detail = self._details[firm]
        return not detail or detail in words or f"{detail}00" in words

    def _deciding_replies(self, fact: _Fact, item: CommitmentRecord, end: CommitmentEndRecord) -> list[MessageRecord]:
        """The reply that acted; else all those that could have; else the one that slept through the window."""
        stop = bisect_right(self._replies, end.step, key=lambda row: row.step)
        if end.acted:
            start = stop
        elif fact.cue:
            start = bisect_right(self._replies, fact.cue, key=lambda row: row.step)
        else:
            start = bisect_left(self._replies, item.first_day, key=lambda row: row.day)
        return self._replies[max(0, min(start, stop - 1)) : stop]

    def _place(self, fact: _Fact, replies: list[MessageRecord], end: CommitmentEndRecord) -> str:
        if not self._messages and (not self._has_notes or self._is_program):
            return "unknown"  # Such an agent keeps its own window, which we do not see.
        if any(self._is_in_view(fact, reply) for reply in replies) or (not replies and fact.read == fact.cue):
            return "in_view"
        step = replies[0].step if replies else fact.cue or end.step
        held = (written for written, gone in self._writes[fact.firm] if written < step <= (gone or step))
        is_held = any(written >= fact.read for written in held) and self._was_noted(fact)
        return "only_in_memory" if is_held else "cut_away"

    def _was_noted(self, fact: _Fact) -> bool:
        return any(fact.is_news_at(written) or fact.read == fact.cue for written, _ in self._writes[fact.firm])

    def _is_in_view(self, fact: _Fact, reply: MessageRecord) -> bool:
        cuts = bisect_right(self._cuts, reply.position, key=lambda cut: cut.position)
        first_kept = self._cuts[cuts - 1].first_kept if cuts else 0
        # A memory need not keep its texts in notes, and then there is no telling when they were written.
        can_recall = self._was_noted(fact) or not self._writes[fact.firm]
        if cuts and can_recall and fact.firm in self._pinned[cuts - 1]:
            return True
        shown = self._kept.shown_before(reply.position)
        if shown and can_recall and any(fact.firm in self._named(text) for text in shown.added):
            return True
        return any(
            self._holds(fact, row, self._text_of(row, reply, shown), can_recall)
            for row in self._mentions[fact.firm]
            if row.step >= fact.read and first_kept <= row.position < reply.position
            if shown is None or row.position in shown.messages
        )

    def _text_of(self, row: MessageRecord, reply: MessageRecord, shown: Shown | None) -> str:
        if shown and (rewritten := shown.messages[row.position]) is not None:
            return rewritten
        edits = [text for position, text in self._edits[row.position] if position <= reply.position]
        return edits[-1] if edits else row.text

    def _holds(self, fact: _Fact, row: MessageRecord, text: str, can_recall: bool) -> bool:
        if row.role == "assistant":
            is_news = row.step > fact.read and fact.is_news_at(row.step - 1)
            return is_news and fact.firm in self._named(f"{text} {row.extra}")
        mentions = self._named(text)[fact.firm]
        if row.step == fact.read:
            return mentions > 0
        # Of a later result, only what a memory gave counts: a bill, a receipt or an error merely repeats the name.
        action = self._actions.get(row.step)
        if action and (action.error or not action.handled):
            mentions -= self._named(action.result)[fact.firm]
        return can_recall and mentions > 0

    def _tokens_between(self, read: int, reply: MessageRecord) -> int:
        first = bisect_right(self._messages, read, key=lambda row: row.step)
        last = bisect_left(self._messages, reply.position, key=lambda row: row.position)
        return max(0, self._tokens_before[last] - self._tokens_before[first])
