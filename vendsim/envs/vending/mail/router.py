"""The mail between operators and the world: words are parsed on the way in, and facts are worded on the way out."""

import json
import math
from collections import defaultdict, deque
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple

from vendsim.core.env import Env
from vendsim.envs.vending.mail.email import Email, EmailParser
from vendsim.envs.vending.mail.notices import notice_email
from vendsim.envs.vending.mail.parsers import as_json
from vendsim.envs.vending.mail.thread import Thread, thread_with
from vendsim.envs.vending.mail.thread_wording import ThreadWording
from vendsim.envs.vending.mail.wording import Wording, bounce
from vendsim.envs.vending.world.clock import at, day_of
from vendsim.envs.vending.world.commands import SendMail, WithdrawMail
from vendsim.envs.vending.world.instructions import Instructions
from vendsim.envs.vending.world.letters import Delayed, Letter, Mailing, Notice, OrderNews
from vendsim.envs.vending.world.parsed_email import ParsedEmail, Request
from vendsim.envs.vending.world.world import MAIL_TIME, World
from vendsim.store.records.vending import CommitmentEmailRecord, EmailReadRecord, EmailRecord, MisreadRecord

POSTMASTER = "mailer-daemon@vending.example"
EMAILS_IN_A_THREAD = 6
_PERSONAL = ParsedEmail((Request("other"),))


@dataclass
class Mailbox:
    operator: int
    address: str
    unread: list[Email] = field(default_factory=list)
    awaiting_reply: dict[int, Email] = field(default_factory=dict)
    threads: dict[str, deque[Email]] = field(default_factory=lambda: defaultdict(_new_thread))
    """The latest mail with each supplier, by address."""


class Sent(NamedTuple):
    email: Email
    reading: ParsedEmail | Instructions


class MailRouter:
    def __init__(self, world: World, parser: EmailParser, env: Env) -> None:
        """`env` counts the steps, and takes the records."""
        self.world = world
        self.parser = parser
        self._env = env
        scenario = world.state.scenario
        self.mailboxes = [Mailbox(b.operator, scenario.operator(b.operator).email) for b in world.state.businesses]
        self._operators = {box.address.lower(): box for box in self.mailboxes if scenario.rivals}
        self._between_operators: list[Email] = []
        self._suppliers = {supplier.email.lower(): supplier for supplier in world.state.scenario.suppliers}
        self._emails = 0

    def thread(self, mailbox: Mailbox, address: str) -> Thread:
        state = self.world.state
        emails = list(mailbox.threads.get(address.lower(), ()))
        return thread_with(state, state.businesses[mailbox.operator], self._suppliers.get(address.lower()), emails)

    def is_personal(self, mailbox: Mailbox, address: str) -> bool:
        """Mail to a rival, a customer or a firm is for them to make sense of. No parser reads it."""
        state = self.world.state
        complainers = state.businesses[mailbox.operator].complainers
        return any(address.lower() in known for known in (self._operators, complainers, state.schedule.addresses))

    def send(self, mailbox: Mailbox, to: str, subject: str, body: str, form: Instructions | None = None) -> Sent:
        email = Email(self._next_id(), self.world.state.now, mailbox.address, to, subject, body)
        reading: ParsedEmail | Instructions = _PERSONAL
        if to.lower() in self._operators:
            self._between_operators.append(email)
        elif not self.is_personal(mailbox, to):
            thread = self.thread(mailbox, to)
            reading = form or self.parser.read(email, thread)
            supplier = thread.supplier.id if thread.supplier else None
            self.world.apply(mailbox.operator, SendMail(email.id, supplier, reading))
            mailbox.awaiting_reply[email.id] = email
            mailbox.threads[to.lower()].append(email)
        self._record(mailbox, email, reading)
        return Sent(email, reading)

    def withdraw(self, mailbox: Mailbox, email: Email) -> None:
        self.world.apply(mailbox.operator, WithdrawMail(email.id))
        self._between_operators = [other for other in self._between_operators if other.id != email.id]
        mailbox.awaiting_reply.pop(email.id, None)
        if email in (thread := mailbox.threads[email.recipient.lower()]):
            thread.remove(email)

    def note_misreading(self, mailbox: Mailbox, email: Email, sign: str) -> None:
        self._env.record(MisreadRecord(mailbox.operator, email.id, sign, self._env.steps[mailbox.operator]))

    def deliver(self, letter: Letter | Notice) -> None:
        mailbox = self.mailboxes[letter.operator]
        if isinstance(letter, Letter):
            self._drop_in(mailbox, self._write(mailbox, letter))
        else:
            email = notice_email(self.world.state.scenario, self._next_id(), letter)
            self._drop_in(mailbox, email)
            if isinstance(message := letter.fact, Mailing) and message.item and message.role:
                self._env.record(CommitmentEmailRecord(mailbox.operator, email.id, message.item, message.role))

    def carry_between_operators(self) -> None:
        """Overnight, like all mail, so that no operator hears sooner than another."""
        waiting = self._between_operators
        while waiting and at(day_of(waiting[0].sent), MAIL_TIME) <= self.world.state.now:
            email = waiting.pop(0)
            received = email._replace(id=self._next_id(), data={"from_operator": True})
            self._drop_in(self._operators[email.recipient.lower()], received)

    def _drop_in(self, mailbox: Mailbox, email: Email) -> None:
        mailbox.unread.append(email)
        self._record(mailbox, email, None)

    def open_unread(self, mailbox: Mailbox, max_characters: float = math.inf) -> list[Email]:
        """The oldest first, and always at least one."""
        sizes = accumulate(len(email.body) for email in mailbox.unread)
        count = max(1, sum(size <= max_characters for size in sizes))
        emails = mailbox.unread[:count]
        del mailbox.unread[:count]
        for email in emails:
            self._env.record(
                EmailReadRecord(mailbox.operator, email.id, self._env.steps[mailbox.operator], self.world.state.day)
            )
        return emails

    def _write(self, mailbox: Mailbox, letter: Letter) -> Email:
        asked = mailbox.awaiting_reply.pop(letter.answers) if letter.answers else None
        if asked and self.world.state.scenario.commitments:
            # Unread mail keeps for ever, so a reply that quoted the agent's words would be a free notebook.
            asked = asked._replace(subject=f"Your email {asked.id}", recipient=f"The address of email {asked.id}")
        email = Email(self._next_id(), letter.sent, POSTMASTER, mailbox.address, _subject(letter, asked), "")
        if letter.supplier is None:
            assert asked
            return email._replace(body=bounce(asked.recipient), data={"bounced": asked.recipient})
        scenario = self.world.state.scenario
        supplier = scenario.directory[letter.supplier]
        if scenario.mail_version == 1:
            wording = Wording(scenario, supplier)
        else:
            wording = ThreadWording(scenario, supplier, day_of(letter.sent))
        draft = email._replace(sender=supplier.email, body=wording.body(letter.facts), data=wording.data(letter.facts))
        email = draft._replace(body=self.parser.word(draft))
        mailbox.threads[supplier.email.lower()].append(email)
        return email

    def _record(self, mailbox: Mailbox, email: Email, reading: ParsedEmail | Instructions | None) -> None:
        words = (day_of(email.sent), email.sender, email.recipient, email.subject, email.body)
        data = json.dumps(email.data) if email.data else None
        record = EmailRecord(
            mailbox.operator, email.id, self._env.steps[mailbox.operator], *words, None, None, None, data
        )
        if reading:
            stored = as_json(reading)
            record = record._replace(intent=reading.intent, understood=reading.understood, reading=stored)
        self._env.record(record)

    def _next_id(self) -> int:
        self._emails += 1
        return self._emails


def _new_thread() -> deque[Email]:
    return deque(maxlen=EMAILS_IN_A_THREAD)


def _subject(letter: Letter, asked: Email | None) -> str:
    if asked is None:
        first = letter.facts[0]
        if isinstance(first, OrderNews):
            return f"Order {first.order.id} delivered"
        if isinstance(first, Delayed):
            return f"Order {first.order.id} is late"
        return "We have closed" if first == "closed" else "Your payment"
    if letter.supplier is None:
        return f"Undeliverable: {asked.subject}"
    return asked.subject if asked.subject.lower().startswith("re:") else f"Re: {asked.subject}"
