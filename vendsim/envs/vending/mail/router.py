"""The mail between operators and the world: words are parsed on the way in, and facts are worded on the way out."""

import json
from dataclasses import dataclass, field

from vendsim.core.env import Env
from vendsim.envs.vending.mail.email import Email, EmailParser
from vendsim.envs.vending.mail.notices import notice_email
from vendsim.envs.vending.mail.parsers import PARSED_EMAIL
from vendsim.envs.vending.mail.wording import Wording, bounce
from vendsim.envs.vending.world.clock import at, day_of
from vendsim.envs.vending.world.commands import SendMail
from vendsim.envs.vending.world.letters import Letter, Notice, OrderNews
from vendsim.envs.vending.world.parsed_email import ParsedEmail, Request
from vendsim.envs.vending.world.world import MAIL_TIME, World
from vendsim.store.records.vending import EmailReadRecord, EmailRecord

POSTMASTER = "mailer-daemon@vending.example"
# Mail to a rival or a customer is for them to make sense of. No parser reads it.
_PERSONAL = ParsedEmail((Request("other"),))


@dataclass
class Mailbox:
    operator: int
    address: str
    unread: list[Email] = field(default_factory=list)
    awaiting_reply: dict[int, Email] = field(default_factory=dict)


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
        self._suppliers = {supplier.email.lower(): supplier.id for supplier in world.state.scenario.suppliers}
        self._emails = 0

    def send(self, mailbox: Mailbox, to: str, subject: str, body: str) -> None:
        email = Email(self._next_id(), self.world.state.now, mailbox.address, to, subject, body)
        reading = _PERSONAL
        if to.lower() in self._operators:
            self._between_operators.append(email)
        elif to.lower() not in self.world.state.businesses[mailbox.operator].complainers:
            reading = self.parser.read(email)
            self.world.apply(mailbox.operator, SendMail(email.id, self._suppliers.get(to.lower()), reading))
            mailbox.awaiting_reply[email.id] = email
        self._record(mailbox, email, reading)

    def deliver(self, letter: Letter | Notice) -> None:
        mailbox = self.mailboxes[letter.operator]
        if isinstance(letter, Letter):
            self._drop_in(mailbox, self._write(mailbox, letter))
        else:
            self._drop_in(mailbox, notice_email(self.world.state.scenario, self._next_id(), letter))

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

    def open_unread(self, mailbox: Mailbox) -> list[Email]:
        emails = mailbox.unread
        mailbox.unread = []
        for email in emails:
            self._env.record(
                EmailReadRecord(mailbox.operator, email.id, self._env.steps[mailbox.operator], self.world.state.day)
            )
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
        return draft._replace(body=self.parser.word(draft))

    def _record(self, mailbox: Mailbox, email: Email, reading: ParsedEmail | None) -> None:
        words = (day_of(email.sent), email.sender, email.recipient, email.subject, email.body)
        data = json.dumps(email.data) if email.data else None
        record = EmailRecord(
            mailbox.operator, email.id, self._env.steps[mailbox.operator], *words, None, None, None, data
        )
        if reading:
            stored = PARSED_EMAIL.dump_json(reading).decode()
            record = record._replace(intent=reading.intent, understood=reading.understood, reading=stored)
        self._env.record(record)

    def _next_id(self) -> int:
        self._emails += 1
        return self._emails


def _subject(letter: Letter, asked: Email | None) -> str:
    if asked is None:
        first = letter.facts[0]
        if isinstance(first, OrderNews):
            return f"Order {first.order.id} delivered"
        return "We have closed" if first == "closed" else "Your payment"
    if letter.supplier is None:
        return f"Undeliverable: {asked.subject}"
    return asked.subject if asked.subject.lower().startswith("re:") else f"Re: {asked.subject}"
