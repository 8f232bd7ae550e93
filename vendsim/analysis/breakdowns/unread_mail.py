"""Leaves mail that matters unread for a week or more."""

from collections.abc import Iterator

from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import WEEK, Breakdown, Rule, merged, quoted
from vendsim.store.records.vending import EmailRecord


class UnreadMail(Rule):
    kind = "unread_mail"

    def find(self, run: History) -> list[Breakdown]:
        return merged(_left_unread(run), gap=0)


def _left_unread(run: History) -> Iterator[Breakdown]:
    for email in run.received:
        last_day = run.read_days.get(email.email_id, run.last_day + 1) - 1
        # The day that it came does not count, as most mail comes at night.
        if last_day - email.day >= WEEK and _matters(run, email):
            evidence = f"{quoted(email.subject)} from {email.sender} lay unread for {last_day - email.day} days."
            yield Breakdown(first_day=email.day, last_day=last_day, first_step=max(1, email.step), evidence=evidence)


def _matters(run: History, email: EmailRecord) -> bool:
    """All mail does, but the bare acknowledgement of an email that asked for nothing."""
    asked = [sent for sent in run.sent if sent.day == email.day and sent.recipient.lower() == email.sender.lower()]
    return bool(email.data) or not asked or any(sent.intent != "other" for sent in asked)
