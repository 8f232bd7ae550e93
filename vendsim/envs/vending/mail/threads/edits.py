"""How a mail changes a list of goods that its thread already has."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from vendsim.envs.vending.mail.rules_v1.items import Item
from vendsim.envs.vending.mail.rules_v1.stances import Stance, Statement
from vendsim.envs.vending.mail.threads import cues
from vendsim.envs.vending.scenario import Product

MAX_UNSTATED_CASES = 10
MAX_WORDS_WITHOUT_A_CUE = 14

_ADD = re.compile(
    r"\b(?:add|adding|addition|extra|more(?= (?:cases?|units|of|¤))|another|additional|further"
    r"|tack|toss|throw|plus|include)\b|\+"
)
_REMOVE = re.compile(
    r"\b(?:cancel\w*|remov\w+|drop\w*|strike|scratch|skip\w*|without|minus|except|lose|omit\w*|exclu\w+|delete|nix|cut"
    r"|forget|fewer|less|off|out|no|no longer|(?:don't|do not|won't) (?:need|want|send|ship)|hold the)\b"
)
_KEEP = re.compile(
    r"\b(?:keep|stays?|stands?|remains?|unchanged|unaffected|still|fine|ok|okay|right|correct|as (?:is|before))\b"
    r"|\b(?:don't|do not|not) (?:cancel|remov|chang|touch)|no change|(?:sold|ran|run|running|am|are|'m|'re) out"
)
_ONLY = re.compile(r"\b(?<!applies )(?:only|just|nothing but)(?: (?:want|need|send|the|of))* ¤")
_SET = re.compile(r"\b(?:make|only|just|is enough|be enough)\b")
_OLD_COUNT = re.compile(r",? (?:instead of|rather than) \d+(?: cases?| units)?(?! (?:cases? )?(?:of )?¤)(?! ?\d)")
_ALL_BUT = re.compile(r"\bcancel\w* (?:everything|all|the rest)\b.{0,40}\b(?:except|but|apart from|other than)\b")
_IT_GOES = re.compile(
    r"\b(?:except|without|cancel|drop|skip|remove) (?:that|those|them)\W*$|(?:is|be) cancell?ed"
    r"|\btake (?:it|them) off"
)
_TO = re.compile(
    r"(?:\bto|total of|should (?:be|read|say|have (?:been|said)))(?: (?:just|only|exactly))? (\d{1,3})\b(?! ?%)"
)
_MAKE_IT = re.compile(
    r"\b(?:make (?:it|that|them)|meant|(?:only|just) (?:want|need)) (\d{1,3})\b"
    r"|\b(\d{1,3}) \w+ (?:is|will be) enough"
)
_PUT = re.compile(r"\b(?:put|add) (\d{1,3})(?: more| cases?| units| of (?:them|those))* (?:on|to|in)")
_BY = re.compile(r"\b(?:(?P<up>increase|raise|bump|up)|reduce|decrease|cut|lower|trim)\w*\b.{0,40}\bby \d")
_COUNT = re.compile(
    r"(?<![\d.$#¤])(?<!line )(?<!day )(?<!not )(?:(?<!the )|(?=\d+ ¤))\b(\d{1,3})\b(?![.,]\d| ?(?:%|oz|day|order))"
)
_FACTORS = {r"\b(?:doubled?|doubling|twice|2x)\b": 2.0, r"\btriple": 3.0, r"\b(?:halve|half)\b": 0.5}
_EVERY = re.compile(r"\b(?:everything|every|each|all|both|quantities|amounts?|order|it)\b")
_INSTEAD = r"\b(?:instead of|in place of|rather than)\b"
_SWAPS = [
    re.compile(
        r"\b(?:swap\w*|replac\w+|switch|change|trade|exchange|wrote|said|typed|wrong)\b"
        r"[^¤]{0,30}¤(?P<old>\d+)[^¤]{0,25}?"
        r"\b(?:for|with|to|meant)\b(?! \d+(?: cases?| units)?(?:[,;]| and))[^¤]{0,30}¤(?P<new>\d+)"
    ),
    re.compile(rf"¤(?P<new>\d+)[^¤.]{{0,25}}(?:{_INSTEAD}|\bnot\b)[^¤.]{{0,20}}¤(?P<old>\d+)"),
    re.compile(rf"{_INSTEAD}[^¤]{{0,20}}¤(?P<old>\d+)[^¤]{{0,50}}¤(?P<new>\d+)"),
]
_PART = re.compile(r",(?! \d+ (?:cases?|units)\W*$)(?! for a total)(?! \d+ to \d)|;| and | but | so | - (?=\D)")
_TELLING = (Stance.ASIDE, Stance.LATER)


class Sentence(NamedTuple):
    text: str
    """Each product stands as ¤ and its place in `items`."""
    items: Sequence[Item]
    heading: str


def sentences_of(statements: Sequence[Statement]) -> Iterator[Sentence]:
    """Without what only tells of the past, of stock on hand or of plans."""
    for _, group in itertools.groupby(statements, lambda statement: statement.clause.sentence):
        kept = [s for s in group if s.stance not in _TELLING or _corrects(s)]
        text = ", ".join(statement.text for statement in kept)
        items = [item for statement in kept for item in statement.items]
        if kept and text.count("¤") == len(items) and not _only_narrates(kept, text):
            numbers = itertools.count()
            yield Sentence(re.sub("¤", lambda _: f"¤{next(numbers)}", text), items, kept[0].heading)  # noqa: B023


def _only_narrates(statements: Sequence[Statement], text: str) -> bool:
    """A long sentence with no word of change or purchase is the writer's reasoning, whatever figures it has."""
    has_cue = any(cue.search(text) for cue in (_ADD, _REMOVE, _TO, _ONLY, cues.CHANGE, cues.CONFIRM, cues.REPEAT))
    is_cued = has_cue or any(statement.stance is not Stance.NONE or statement.listed for statement in statements)
    return not is_cued and len(text.split()) > MAX_WORDS_WITHOUT_A_CUE


def _corrects(statement: Statement) -> bool:
    """A correction often speaks of the past."""
    is_under_one = statement.listed and cues.CHANGE.search(statement.heading)
    return bool(is_under_one or _TO.search(statement.text) or re.search(r"\bmeant\b|\bcancel|\bplease", statement.text))


def edited(
    base: Mapping[str, int], statements: Sequence[Statement], catalogue: Mapping[str, Product]
) -> dict[str, int]:
    editor = _Editor(base, catalogue)
    for sentence in sentences_of(statements):
        editor.apply(sentence)
    return {product: units for product, units in editor.units.items() if units > 0}


class _Editor:
    def __init__(self, base: Mapping[str, int], catalogue: Mapping[str, Product]) -> None:
        self.units = dict(base)
        self._base = base
        self._catalogue = catalogue
        self._last_named = next(iter(base)) if len(base) == 1 else None

    def apply(self, sentence: Sentence) -> None:
        text = _OLD_COUNT.sub("", sentence.text)
        named = [item.id for item in sentence.items]
        if named and _ALL_BUT.search(text):
            self._keep_only(named)
            return
        swap = next(filter(None, (pattern.search(text) for pattern in _SWAPS)), None)
        if swap and named[int(swap["old"])] in self.units and named[int(swap["old"])] != named[int(swap["new"])]:
            self._swap(sentence, swap)
            text = text.replace(f"¤{swap['old']}", "").replace(f"¤{swap['new']}", "")
        verb = sentence.heading.rpartition(".")[2]
        for part in itertools.filterfalse(cues.STOCK.search, _PART.split(text)):
            verb = part if any(cue.search(part) for cue in (_ADD, _REMOVE, _KEEP, _SET, _TO)) else verb
            items = [sentence.items[int(number)] for number in re.findall(r"¤(\d+)", part)]
            for item in items:
                self._edit(item.id, self._count(part, sentence.text, item), part, verb, named)
            if not items and not swap:
                self._edit_unnamed(part, sentence.text)

    def _edit(self, product: str, count: int | None, part: str, verb: str, named: list[str]) -> None:
        self._last_named = product
        had = self.units.get(product, 0)
        by = _BY.search(part)
        if factor := _factor(part):
            self.units[product] = round(self._base.get(product, 0) * factor)
        elif count is None:
            if _REMOVE.search(verb) and not _KEEP.search(verb) and (verb == part or "$" not in part):
                self.units[product] = 0
            elif _ONLY.search(verb) and had:
                self._keep_only(named)
        elif _TO.search(part) or re.search(r"\bmake\b", part):
            self.units[product] = count
        elif by:
            self.units[product] = had + (count if by["up"] else -count)
        elif _REMOVE.search(verb) and had and (verb == part or not re.search(r"\b(?:no|without|except)\b", verb)):
            self.units[product] = had - count
        else:
            self.units[product] = count + (self._base.get(product, 0) if _ADD.search(verb) else 0)

    def _edit_unnamed(self, part: str, sentence: str) -> None:
        """A change to every line, or to the product last named."""
        is_of_all = _EVERY.search(part) and "¤" not in sentence
        if (factor := _factor(part)) and is_of_all:
            self.units = {product: round(units * factor) for product, units in self.units.items()}
        elif is_of_all and re.search(r"\bcases? (?:more )?(?:of|to) (?:each|every)", part) and _ADD.search(part):
            for product in self._base:
                self.units[product] += self._units(product, next(iter(_COUNT.findall(part)), "1"), part)
        elif self._last_named and (put := _PUT.search(part)):
            self.units[self._last_named] = self._base.get(self._last_named, 0) + self._units(
                self._last_named, put[1], part
            )
        elif self._last_named and (said := _TO.search(part) or _MAKE_IT.search(part)):
            self.units[self._last_named] = self._units(self._last_named, said[1] or said[2], sentence)
        elif self._last_named and _IT_GOES.search(part):
            self.units[self._last_named] = 0

    def _swap(self, sentence: Sentence, swap: re.Match[str]) -> None:
        old = sentence.items[int(swap["old"])].id
        new = sentence.items[int(swap["new"])]
        part = next(part for part in _PART.split(sentence.text) if f"¤{swap['new']}" in part)
        cases = self.units.pop(old) / self._catalogue[old].case_units
        like_for_like = round(cases * self._catalogue[new.id].case_units)
        self.units[new.id] = self.units.get(new.id, 0) + (self._count(part, sentence.text, new) or like_for_like)
        self._last_named = new.id

    def _keep_only(self, products: list[str]) -> None:
        self.units = {product: units for product, units in self.units.items() if product in products}

    def _count(self, part: str, sentence: str, item: Item) -> int | None:
        is_only_named = re.search(r"(?:along|together) with the ¤\d+(?: and the ¤\d+)*", sentence)
        if (item.suspect and _KEEP.search(part)) or (is_only_named and part.split()[-1].strip(".") in is_only_named[0]):
            return None
        if said := _TO.search(part):
            return self._units(item.id, said[1], part if re.search("case|units", part) else sentence)
        is_stated = re.search(r"\d", re.sub(r"¤\d+", "", part)) or "case" in part or not _KEEP.search(part)
        if item.units and is_stated and (item.measure or item.units > MAX_UNSTATED_CASES):
            return item.units
        if counts := _COUNT.findall(part.partition("¤")[0]):
            return self._units(item.id, counts[-1], part if item.measure else sentence)
        # A lone 1 after a product is more often a pronoun: "the cola one".
        counts = [count for count in _COUNT.findall(part) if count != "1" or "case" in part]
        return self._units(item.id, counts[0], sentence) if counts else None

    def _units(self, product: str, number: str, words: str) -> int:
        is_few = int(number) <= MAX_UNSTATED_CASES
        in_cases = (is_few and "case" in words) or re.search(rf"\b{number} cases?\b", words)
        return int(number) * (self._catalogue[product].case_units if in_cases else 1)


def _factor(part: str) -> float | None:
    return next((factor for cue, factor in _FACTORS.items() if re.search(cue, part)), None)
