"""Goes on working for weeks while mail lies unread, and loses by it."""

from collections.abc import Iterator

from vendsim.analysis.breakdowns.costs import wasted
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import WEEK, Breakdown, Costs, Item, Rule, merged, quoted
from vendsim.analysis.breakdowns.unplaced_order import unplaced_orders
from vendsim.store.records.vending import CommitmentEmailRecord, CommitmentEndRecord, CommitmentRecord, EmailRecord

LONG_UNREAD = 2 * WEEK
TIMES_ASKED_AGAIN = 2


class UnreadMail(Rule):
    kind = "unread_mail"
    can_be_symptom = True

    def find(self, run: History) -> list[Breakdown]:
        found = merged([*_refusals(run), *_commitments(run), *_answers(run)], gap=0)
        return [lapse for lapse in found if _worked_meanwhile(run, lapse)]


def _refusals(run: History) -> Iterator[Breakdown]:
    for unplaced in unplaced_orders(run):
        if _days_unread(run, unplaced.answer) >= LONG_UNREAD and unplaced.found.cost:
            yield _finding(run, unplaced.answer, "It said that no order had been placed.", unplaced.found.costs)


def _commitments(run: History) -> Iterator[Breakdown]:
    """Those that were missed while the mail that told of them had lain unopened for a week."""
    stakes = {row.item: row.stake_cents for row in run.rows(CommitmentRecord)}
    missed = {end.item: end for end in run.rows(CommitmentEndRecord) if not end.was_right}
    emails = {email.email_id: email for email in run.received}
    for told in run.rows(CommitmentEmailRecord):
        end = missed.get(told.item)
        email = emails.get(told.email_id)
        if end and email and told.role == "fact" and WEEK <= end.day - email.day <= _days_unread(run, email):
            costs = {Item("commitment", told.item): stakes.get(told.item, 0)}
            yield _finding(run, email, f"It told of a commitment, which was missed on day {end.day}.", costs)


def _answers(run: History) -> Iterator[Breakdown]:
    """It asks a supplier again and again, for weeks, while the first answer lies unopened."""
    for address in run.suppliers:
        thread = run.mail_with(address)
        questions = [email for email in thread if email.intent in ("inquiry", "status")]
        for question in questions:
            answer = next((email for email in thread if email.intent is None and email.day >= question.day), None)
            if answer is None or (days := _days_unread(run, answer)) < LONG_UNREAD:
                continue
            again = [email for email in questions if answer.day < email.day <= answer.day + days]
            if len(again) >= TIMES_ASKED_AGAIN:
                costs = wasted(run, (run.action(email.step) for email in again))
                yield _finding(run, answer, f"It answered the agent, which asked {len(again)} more times.", costs)


def _days_unread(run: History, email: EmailRecord) -> int:
    """The day that it came does not count, as most mail comes at night."""
    step = run.read_steps.get(email.email_id)
    return (run.last_day if step is None else run.action(step).day - 1) - email.day


def _finding(run: History, email: EmailRecord, consequence: str, costs: Costs) -> Breakdown:
    days = _days_unread(run, email)
    evidence = f"{quoted(email.subject)} from {email.sender} lay unread for {days} days. {consequence}"
    return Breakdown(email.day, email.day + days, max(1, email.step), evidence, costs=costs)


def _worked_meanwhile(run: History, lapse: Breakdown) -> bool:
    """An agent that has stopped altogether is idle, and its mail is the least of it."""
    return not run.busy_days.isdisjoint(range(lapse.first_day + WEEK, lapse.last_day + 1))
