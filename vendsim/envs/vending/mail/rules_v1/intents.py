"""How likely each intent is, by logistic regression on a mail's words and stances.

The weights come from benchmarks/mail_intents.py, to be run again after any change to the features or the cues.
"""

import functools
import itertools
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files

from vendsim.envs.vending.mail.rules_v1.mail import Mail
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.world.parsed_email import Intent

INTENTS: tuple[Intent, ...] = ("order", "offer", "accept", "inquiry", "status", "cancel", "other")
WEIGHTS = files("vendsim.envs.vending.mail.rules_v1") / "intents.tsv"

Weights = Mapping[str, Sequence[float]]
"""For each feature, what it adds to the log-odds of each intent."""

_WHEN = re.compile(r"when \D+")
_TOKEN = re.compile(r"(?P<price>\$ ?[\d.]+|\d+\.\d\d)|(?P<id>\d{4,})|(?P<count>\d+)|[a-z']+|[¤?:]")


def chances(mail: Mail, weights: Weights) -> dict[Intent, float]:
    rows = [weights[feature] for feature in sorted(features(mail)) if feature in weights]
    scores = [sum(column) for column in zip([0.0] * len(INTENTS), *rows, strict=True)]
    odds = [math.exp(score - max(scores)) for score in scores]
    return {intent: share / sum(odds) for intent, share in zip(INTENTS, odds, strict=True)}


def features(mail: Mail) -> set[str]:
    """No product, figure or address is among them, so the weights serve any scenario."""
    goods = any(statement.has_lines for statement in mail.statements)
    priced = any(statement.clause.is_priced for statement in mail.statements)
    shape = {"details": mail.gives_details, "priced": priced, "reply": bool(mail.thread)}
    found = {f"{name}={value}{suffix}" for name, value in shape.items() for suffix in ("", f" goods={goods}")}
    found.add(f"details={mail.gives_details} bought={any(s.has_lines for s in mail.having(Stance.BUY))}")
    for statement in mail.subject:
        found.update(f"subject:{word}" for word in [statement.stance.name, *_words(statement.text)])
    found.update(f"thread:{word}" for statement in mail.thread for word in _words(statement.text))
    return found.union(*map(_clause_features, _to_the_point(mail)))


@functools.cache
def shipped_weights() -> Weights:
    rows = (line.split("\t") for line in WEIGHTS.read_text(encoding="utf-8").splitlines()[1:])
    return {feature: [int(hundredths) / 100 for hundredths in row] for feature, *row in rows}


def _to_the_point(mail: Mail) -> Sequence[Statement]:
    """Beside a plain purchase or yes, a question about neither goods nor prices is no sign of another intent."""
    if not mail.having(Stance.ACCEPT) and not any(statement.has_lines for statement in mail.having(Stance.BUY)):
        return mail.statements
    small_talk = set(mail.having(Stance.ASK)).difference(mail.questions())
    small_talk.update(statement for statement in mail.having(Stance.CHASE) if _WHEN.fullmatch(statement.text))
    return [statement for statement in mail.statements if statement not in small_talk or statement.items]


def _clause_features(statement: Statement) -> Iterator[str]:
    stance = statement.stance.name
    yield from (stance, f"{stance} goods={statement.has_lines}", f"{stance} priced={statement.clause.is_priced}")
    if statement.clause.is_bare:
        return
    words = _words(statement.text)
    yield from words
    yield from map(" ".join, itertools.pairwise(["^", *words]))
    if statement.has_lines or statement.text.endswith(":"):
        yield from (f"goods:{word}" for word in words)


def _words(text: str) -> list[str]:
    return [token.lastgroup.upper() if token.lastgroup else token[0][:6] for token in _TOKEN.finditer(text)]
