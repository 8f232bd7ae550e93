"""The pipeline: own words, plain lists, clauses, stances, requests."""

from dataclasses import replace

from vendsim.envs.vending.mail.products import ProductIndex, fold
from vendsim.envs.vending.mail.rules_v1.clauses import clauses_of
from vendsim.envs.vending.mail.rules_v1.corrections import with_corrections
from vendsim.envs.vending.mail.rules_v1.details import Details
from vendsim.envs.vending.mail.rules_v1.headings import statements_of
from vendsim.envs.vending.mail.rules_v1.intents import Weights, chances, shipped_weights
from vendsim.envs.vending.mail.rules_v1.layouts import flatten
from vendsim.envs.vending.mail.rules_v1.mail import BUYING, Mail
from vendsim.envs.vending.mail.rules_v1.quoting import is_reply, own_lines, plain, without_signature
from vendsim.envs.vending.mail.rules_v1.requests import requests_of
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.scenario import Scenario
from vendsim.envs.vending.world.parsed_email import ParsedEmail


class Reader:
    """Holds nothing but what it derives from the scenario, so threads may share one."""

    def __init__(self, scenario: Scenario, weights: Weights | None = None) -> None:
        self._weights = shipped_weights() if weights is None else weights
        self._index = ProductIndex(scenario.products)
        self._details = Details(scenario.address, scenario.account_number)

    def read(self, subject: str, body: str) -> ParsedEmail:
        mail = self.parse(subject, body)
        return ParsedEmail(requests_of(mail, chances(mail, self._weights)), mail.has_address, mail.has_account)

    def parse(self, subject: str, body: str) -> Mail:
        subject = " ".join(plain(subject).split())
        lines = own_lines(body)
        title, thread = ("", subject) if is_reply(subject) else (subject, "")
        own_words = fold("\n".join([title, *lines]))
        address = self._details.has_address(own_words)
        account = self._details.has_account(own_words)
        parts = self._statements("\n".join(without_signature(lines))), self._statements(title), self._statements(thread)
        return _with_subject(Mail(*parts, address, account, self._index))

    def _statements(self, text: str) -> list[Statement]:
        lines = flatten(self._details.blank(text).split("\n")) if text else []
        return list(with_corrections(statements_of(clauses_of(lines, self._index))))


def _with_subject(mail: Mail) -> Mail:
    """The subject is a summary, and is read as part of the mail only where the body leaves something to it."""
    spoken_of = {item.id for statement in mail.statements for item in statement.items if item.units}
    unspoken = [item for statement in mail.subject for item in statement.items if item.id not in spoken_of]
    counts_them = not any(s.items for s in mail.statements) and any(
        s.clause.is_counted for s in mail.having(*BUYING, Stance.NONE)
    )
    needed = any(item.units for item in unspoken) or (unspoken and counts_them)
    if not needed:
        return mail
    body = list(mail.statements)
    if body and body[0].stance is Stance.LIST and body[0].text.startswith(("and ", "plus ")):  # It reads straight on.
        body[0] = replace(body[0], stance=mail.subject[-1].stance)
    return replace(mail, statements=[*mail.subject, *body])
