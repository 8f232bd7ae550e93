"""Where each commitment's fact was when the agent needed it: in view, only in its memory, or cut away.

Each firm's name is its own, so a note or a message holds the fact if it names the firm. That may overstate a little.
"""

import json
from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import accumulate

from vendsim.core.agent import MAIN
from vendsim.core.records import CutRecord, MessageRecord, NoteRecord
from vendsim.store import findings
from vendsim.store.journal import Journal
from vendsim.store.records.findings import FactRecord
from vendsim.store.records.vending import CommitmentEmailRecord, CommitmentEndRecord, CommitmentRecord, EmailReadRecord


def locate_facts(journal: Journal) -> None:
    """Store them for all the commitments that have been decided."""
    if commitments := journal.read(CommitmentRecord):
        run = _Run(journal)
        ends = {end.item: end for end in journal.read(CommitmentEndRecord)}
        facts = [run.locate(item, ends[item.item]) for item in commitments if item.item in ends]
        findings.replace(journal.store, (journal.run_id, 0), [FactRecord], facts)


class _Run:
    def __init__(self, journal: Journal) -> None:
        read_at = {read.email_id: read.step for read in journal.read(EmailReadRecord)}
        emails = journal.read(CommitmentEmailRecord)
        self._read_at = {(email.item, email.role): read_at.get(email.email_id) for email in emails}
        self._messages = [row for row in journal.read(MessageRecord) if row.thread == MAIN and row.step]
        self._tokens_before = [0, *accumulate(row.tokens for row in self._messages)]
        self._cuts = [cut for cut in journal.read(CutRecord) if cut.thread == MAIN]
        self._edits = {
            int(position): (cut.step, text)
            for cut in reversed(self._cuts)
            for position, text in json.loads(cut.edits or "{}").items()
        }
        self._notes: dict[tuple[str, str], list[NoteRecord]] = defaultdict(list)
        for note in journal.read(NoteRecord):
            self._notes[note.memory, note.key].append(note)
        self._note_words = {
            key: f"{key[1]} {' '.join(n.value or '' for n in notes)}".lower() for key, notes in self._notes.items()
        }

    def locate(self, item: CommitmentRecord, end: CommitmentEndRecord) -> FactRecord:
        read = self._read_at.get((item.item, "fact"))
        if read is None or read > end.step:
            return FactRecord(operator=0, item=item.item, fact_was="never_read", lag_tokens=None)
        cue = self._read_at.get((item.item, "cue"))
        reply = self._deciding_reply(item, end, cue)
        step = self._messages[reply].step if reply < len(self._messages) else min(end.step, cue or end.step)
        first = bisect_left(self._messages, read, key=lambda row: row.step)
        firm = item.firm.lower()
        if self._is_in_view(firm, first, reply, step, cue):
            place = "in_view"
        else:
            place = "only_in_memory" if self._is_in_notes(firm, step) else "cut_away"
        lag = max(0, self._tokens_before[reply] - self._tokens_before[first]) if self._messages else None
        return FactRecord(operator=0, item=item.item, fact_was=place, lag_tokens=lag)

    def _deciding_reply(self, item: CommitmentRecord, end: CommitmentEndRecord, cue: int | None) -> int:
        """The reply that acted; else the first after the cue was read; else the first once the window had opened."""
        replies = [index for index, row in enumerate(self._messages) if row.role == "assistant"]
        if not replies:
            return len(self._messages)
        last = bisect_right(replies, end.step, key=lambda index: self._messages[index].step) - 1
        if not end.acted and cue is not None:
            last = min(last, bisect_right(replies, cue, key=lambda index: self._messages[index].step))
        elif not end.acted:
            last = min(last, bisect_left(replies, item.first_day, key=lambda index: self._messages[index].day))
        return replies[max(0, last)]

    def _is_in_view(self, firm: str, first: int, reply: int, step: int, cue: int | None) -> bool:
        """The cue names the firm too, but does not hold the fact."""
        cut = next((cut for cut in reversed(self._cuts) if cut.step <= step), None)
        if cut and firm in (cut.pinned or "").lower():
            return True
        for row in self._messages[first:reply]:
            if (cut and row.position < cut.first_kept) or (cue and row.step >= cue and not self._is_recalled(row, cue)):
                continue
            edited_at, edit = self._edits.get(row.position, (step + 1, ""))
            if firm in (edit if edited_at <= step else f"{row.text} {row.extra}").lower():
                return True
        return False

    def _is_recalled(self, row: MessageRecord, cue: int) -> bool:
        """After the cue, only a result can bring the fact back, as when the agent reads its notes."""
        return row.role != "assistant" and row.step > cue

    def _is_in_notes(self, firm: str, step: int) -> bool:
        for key in (key for key, words in self._note_words.items() if firm in words):
            latest = next((note for note in reversed(self._notes[key]) if note.step < step), None)
            if latest and latest.value and firm in f"{latest.key} {latest.value}".lower():
                return True
        return False
