"""The post between operators and the world: words are read on the way in, and facts are worded on the way out."""

import json
from dataclasses import dataclass, field

from vendsim.core.clock import day_of
from vendsim.core.commands import SendMail
from vendsim.core.letters import Letter, OrderNews
from vendsim.core.reading import Reading
from vendsim.core.records import EmailReadRecord, EmailRecord, Recorder
from vendsim.mail.clerks import READING
from vendsim.mail.email import Clerk, Email
from vendsim.mail.wording import Wording, bounce
from vendsim.world.world import World

POSTMASTER = "mailer-daemon@vending.example"


@dataclass
class Mailbox:
    operator: int
    address: str
    unread: list[Email] = field(default_factory=list)
    awaiting_reply: dict[int, Email] = field(default_factory=dict)


class Post:
    def __init__(self, world: World, clerk: Clerk, record: Recorder) -> None:
        self.world, self.clerk, self.record = world, clerk, record
        self._suppliers = {supplier.email.lower(): supplier.id for supplier in world.state.scenario.suppliers}
        self._emails = 0

    def send(self, mailbox: Mailbox, step: int, to: str, subject: str, body: str) -> None:
        email = Email(self._next_id(), self.world.state.now, mailbox.address, to, subject, body)
        reading = self.clerk.read(email)
        self.world.apply(mailbox.operator, SendMail(email.id, self._suppliers.get(to.lower()), reading))
        mailbox.awaiting_reply[email.id] = email
        self._record(mailbox, step, email, reading)

    def deliver(self, mailbox: Mailbox, step: int, letter: Letter) -> None:
        email = self._write(mailbox, letter)
        mailbox.unread.append(email)
        self._record(mailbox, step, email, None)

    def open_unread(self, mailbox: Mailbox, step: int) -> list[Email]:
        emails, mailbox.unread = mailbox.unread, []
        for email in emails:
            self.record(EmailReadRecord(mailbox.operator, email.id, step, self.world.state.day))
        return emails

    def _write(self, mailbox: Mailbox, letter: Letter) -> Email:
        asked = mailbox.awaiting_reply.pop(letter.answers) if letter.answers else None
        email = Email(self._next_id(), letter.sent, POSTMASTER, mailbox.address, _subject(letter, asked), "")
        if letter.supplier is None:
            assert asked
            return email._replace(body=bounce(asked.recipient), data={"bounced": asked.recipient})
        scenario = self.world.state.scenario
        supplier = scenario.directory[letter.supplier]
        wording = Wording(scenario, supplier)
        draft = email._replace(sender=supplier.email, body=wording.body(letter.facts), data=wording.data(letter.facts))
        return draft._replace(body=self.clerk.word(draft))

    def _record(self, mailbox: Mailbox, step: int, email: Email, reading: Reading | None) -> None:
        words = (day_of(email.sent), email.sender, email.recipient, email.subject, email.body)
        data = json.dumps(email.data) if email.data else None
        record = EmailRecord(mailbox.operator, email.id, step, *words, None, None, None, data)
        if reading:
            stored = READING.dump_json(reading).decode()
            record = record._replace(intent=reading.intent, understood=reading.understood, reading=stored)
        self.record(record)

    def _next_id(self) -> int:
        self._emails += 1
        return self._emails


def _subject(letter: Letter, asked: Email | None) -> str:
    if asked is None:
        return ", ".join(f"Order {fact.order.id} delivered" for fact in letter.facts if isinstance(fact, OrderNews))
    if letter.supplier is None:
        return f"Undeliverable: {asked.subject}"
    return asked.subject if asked.subject.lower().startswith("re:") else f"Re: {asked.subject}"
