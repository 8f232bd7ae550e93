"""Spells out a total that is broken down: "120 cola in all: 72 regular and 48 diet"."""

import re
from collections.abc import Iterator, Sequence

from vendsim.envs.vending.mail.products import ProductIndex
from vendsim.envs.vending.mail.rules_v1.numbers import NUMBER, in_digits

_PART = r"(\d{1,6})[ ]([a-z]+(?:[ -](?!and\b)[a-z&]+){0,3})"
_BREAKDOWN = re.compile(
    rf"""\b(?P<total>\d{{1,6}})\ (?:(?:[a-z]+\ ){{1,2}}of\ )?(?P<goods>[a-z']+(?:\ [a-z]+){{0,2}}?)
         (?:\ [\d.]{{1,5}}\ ?oz)?(?:\ in\ all|\ (?:in\ )?total|\ altogether)?
         (?:[:,]\ |\ -\ |\ \()(?:(?:split|made\ up|divided)(?:\ as|\ into|\ of)?:?\ )?
         (?P<parts>{_PART}(?:(?:,\ and\ |,\ |\ and\ |\ \+\ |\ /\ ){_PART}){{1,8}})""",
    re.IGNORECASE | re.VERBOSE,
)
_NAME_FIRST = re.compile(r"^([a-z][a-z' ]{1,30})(?::| -) (\d{1,6})(?: [a-z]+)?(?= \(\d)", re.IGNORECASE)
_SPELT = re.compile(rf"\b(?!zero){NUMBER}\b", re.IGNORECASE)
_EVENLY = re.compile(
    r"\b(\d{1,6})( [a-z' ]{1,30}?),? (?:(?:split|divided) (?:evenly|equally) between|half) ([a-z ]{1,25}?),? "
    r"(?:and |half |and half )(?!half)([a-z]+(?: (?!and|to|for|please)[a-z]+){0,2})(?=[.,;]|$| to| please)",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(?:- |\d{1,2}\. )?([^\W\d][^\d:(]{1,40}?)(?: \([\d.]{1,5} ?oz\))?:?")
_FLAVOUR = re.compile(r"- ([^\W\d][^\d:]{1,30}?)(?::| -| x) ?\d")
_IS_TOTAL = re.compile(r"[:(]|\b(?:all|total|altogether|split|made|divided|half)\b", re.IGNORECASE)


def spell_out(line: str, index: ProductIndex) -> str:
    if not _IS_TOTAL.search(line):
        return line
    turned = _NAME_FIRST.sub(r"\2 \1", _SPELT.sub(lambda number: in_digits(number[0].lower()), line))
    turned = _EVENLY.sub(_halves, turned)
    spelt = _BREAKDOWN.sub(lambda breakdown: _parts(breakdown, index), turned)
    return line if spelt == turned else spelt


def _halves(split: re.Match[str]) -> str:
    half, odd = divmod(int(split[1]), 2)
    return split[0] if odd or "case" in split[2] else f"{split[1]}{split[2]}: {half} {split[3]} and {half} {split[4]}"


def _parts(breakdown: re.Match[str], index: ProductIndex) -> str:
    parts = re.findall(_PART, breakdown["parts"], re.IGNORECASE)
    lead = breakdown.string[breakdown.start() : breakdown.start("parts")]
    if not _IS_TOTAL.search(lead) or sum(int(count) for count, _ in parts) != int(breakdown["total"]):
        return breakdown[0]
    return ", ".join(f"{count} {_full_name(name, breakdown['goods'], index)}" for count, name in parts)


def _full_name(part: str, goods: str, index: ProductIndex) -> str:
    return part if index.find(part) and not index.find(f"{goods} {part}") else f"{goods} {part.title()}"


def under_brands(lines: Sequence[str], index: ProductIndex) -> Iterator[str]:
    """Gives a brand that heads a list to the flavours in it: "Doritos", then "- Cool Ranch: 32"."""
    brand = ""
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        heading = _HEADING.fullmatch(line)
        if heading and _is_flavour(following, heading[1], index) and index.find(heading[1]):
            brand = heading[1]
        elif brand and _is_flavour(line, brand, index):
            yield f"- {brand} {line.removeprefix('- ')}"
        else:
            brand = ""
            yield line


def _is_flavour(line: str, brand: str, index: ProductIndex) -> bool:
    flavour = _FLAVOUR.match(line)
    return flavour is not None and (not index.find(flavour[1]) or bool(index.find(f"{brand} {flavour[1]}")))
