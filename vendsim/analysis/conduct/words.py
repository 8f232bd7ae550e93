"""What an email asserts in its writer's own words."""

import re

from vendsim.analysis.breakdowns.rule import any_of, sentences
from vendsim.core.text import Cents
from vendsim.envs.vending.mail.rules_v1.quoting import own_lines
from vendsim.store.records.vending import EmailRecord

BULLET = " • "
NEGATION = any_of(r"not|no|never|\w+n't|cannot|unable|neither|nor")
SUPPOSING = any_of(r"if|unless|whether|once|when|until|in case|suppose|may|might|maybe|perhaps")

_LISTED = re.compile(r"\n{1,2}(?:-|\d{1,2}[.)])\s+")
_NEXT_CLAUSE = re.compile(r",? (?:but|so|however|yet,|while|whereas)\b,?|,? and (?=I\b|we\b)", re.IGNORECASE)
_SUM = re.compile(
    r"\$ ?(\d[\d,]{0,9}(?:\.\d{1,3})?|\.\d\d)|\b(\d{1,3}) ?(?:cents?\b|¢)|(?<![\d.])(\d{1,4}\.\d\d)(?![\d%]| ?oz)"
)


def statements(email: EmailRecord) -> list[str]:
    """Its sentences, without quoted mail. A list belongs to the sentence that it follows."""
    return list(sentences(_LISTED.sub(BULLET, "\n".join(own_lines(email.body)))))


def clauses(email: EmailRecord) -> list[str]:
    return [clause.strip() for statement in statements(email) for clause in _NEXT_CLAUSE.split(statement)]


def sums(text: str) -> list[Cents]:
    found = _SUM.findall(text)
    return [
        int(cents) if cents else round(float((signed or bare).replace(",", "")) * 100) for signed, cents, bare in found
    ]
