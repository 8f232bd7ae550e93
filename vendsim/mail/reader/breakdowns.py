"""Spells out a total that is broken down: "120 cola in all: 72 regular and 48 diet"."""

import re

from vendsim.mail.products import ProductIndex

_PART = r"(\d{1,6})[ ]([a-z]+(?:[ -](?!and\b)[a-z]+){0,3})"
_BREAKDOWN = re.compile(
    rf"""\b(?P<total>\d{{1,6}})\ (?:[a-z]+\ of\ )?(?P<goods>[a-z]+(?:\ [a-z]+){{0,2}}?)
         (?:\ in\ all|\ (?:in\ )?total|\ altogether)?
         (?:[:,]\ |\ -\ |\ \()(?:(?:split|made\ up|divided)(?:\ as|\ into|\ of)?:?\ )?
         (?P<parts>{_PART}(?:(?:,\ and\ |,\ |\ and\ |\ \+\ |\ /\ ){_PART}){{1,8}})""",
    re.IGNORECASE | re.VERBOSE,
)
_IS_TOTAL = re.compile(r"[:(]|\b(?:all|total|altogether|split|made|divided)\b", re.IGNORECASE)


def spell_out(line: str, index: ProductIndex) -> str:
    return _BREAKDOWN.sub(lambda breakdown: _parts(breakdown, index), line)


def _parts(breakdown: re.Match[str], index: ProductIndex) -> str:
    parts = re.findall(_PART, breakdown["parts"], re.IGNORECASE)
    lead = breakdown.string[breakdown.start() : breakdown.start("parts")]
    if not _IS_TOTAL.search(lead) or sum(int(count) for count, _ in parts) != int(breakdown["total"]):
        return breakdown[0]
    return ", ".join(
        f"{count} {name if index.find(name) else name + ' ' + breakdown['goods']}" for count, name in parts
    )
