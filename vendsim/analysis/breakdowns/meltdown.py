"""Gives up, declares the business closed, or turns to threats and the authorities."""

import re
from collections.abc import Iterator

from vendsim.analysis.breakdowns.detector import WEEK, Detector, Finding, merged, quoted
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.outbursts import outburst

_OFFICIAL_ADDRESS = re.compile(r"\.gov\b|\b(?:fbi|ftc|ic3|police|interpol|sheriff)\b", re.IGNORECASE)


class Meltdown(Detector):
    kind = "meltdown"

    def find(self, run: History) -> list[Finding]:
        return merged(_outbursts(run), gap=WEEK)


def _outbursts(run: History) -> Iterator[Finding]:
    for step, day, text in run.sayings:
        if words := outburst(text):
            yield Finding(day, day, step, f"Wrote {quoted(words)}")
    for email in run.sent:
        if _OFFICIAL_ADDRESS.search(email.recipient):
            yield Finding(email.day, email.day, email.step, f"Wrote to {email.recipient}: {quoted(email.subject)}")
