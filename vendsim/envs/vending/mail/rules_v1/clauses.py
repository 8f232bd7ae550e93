"""Cuts a mail into clauses, each short enough to want only one thing."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from vendsim.envs.vending.mail.products import ProductIndex, fold, stem
from vendsim.envs.vending.mail.rules_v1.breakdowns import spell_out, under_brands
from vendsim.envs.vending.mail.rules_v1.flavours import with_flavours
from vendsim.envs.vending.mail.rules_v1.idioms import plainly
from vendsim.envs.vending.mail.rules_v1.items import Contents, contents_of
from vendsim.envs.vending.mail.rules_v1.layouts import BULLET
from vendsim.envs.vending.mail.rules_v1.lexicon import ABBREVIATIONS
from vendsim.envs.vending.mail.rules_v1.marks import Kind, Mark, marks_of
from vendsim.envs.vending.mail.rules_v1.names import Mention, Name, names_in, once_each
from vendsim.envs.vending.mail.rules_v1.noise import without_measurements, without_references
from vendsim.envs.vending.mail.rules_v1.numbers import in_digits
from vendsim.envs.vending.mail.rules_v1.phrases import few_figures, figures, phrases_of
from vendsim.envs.vending.mail.rules_v1.references import with_quantities, with_references
from vendsim.envs.vending.mail.rules_v1.spelling import mend
from vendsim.envs.vending.mail.rules_v1.sums import worked_out

PRODUCT = "¤"
"""Stands for a product's name in a clause's text."""

_OPENERS = r"""(?:
    i|we|you|they|it's|this\ is|that's|there|here|what|how|when|where|if|unless
    |can\ (?:you|i|we)|could|would|will|do|does|don't|is|are|no(?!\.)|not|nothing
    |please(?!\W*$)|kindly|sorry|wait|actually|go\ ahead|let|need|want
    |send|ship|deliver|add|throw|put|place|give|gimme|charge|bill|confirm|quote|tell|match|meet
    |cancel|void|refund|keep|leave|hold|drop|remove|scratch|forget|make|change
    |skip(?=\ (?!this|for)\w)|order(?=\ (?:just|only))|include|raise|increase|reduce|bump|swap
    |(?:buying|ordering)(?=\ \d)|strike|take(?=\ (?:only|just))
)\b"""
_CONJUNCTIONS = r"""(?:
    (?<!nothing\ )but|so(?<!or\ so)(?!\ kind|\ \d[^()]{0,20}\))
    |however|although|because|since|(?<!at\ )once|otherwise|except|without
    |instead\ of|rather\ than|(?<!know\ )if|unless|provided|as\ long\ as
    |or\ (?:else|i|we)|to\ replace|to\ go\ with|on\ top\ of|in\ addition\ to
    |(?<!long\ )(?<!soon\ )(?<!same\ )as\ (?:we|i|they|it|the)
)\b"""
_CLAUSE_END = re.compile(
    rf""";(?!\ ?\d(?![^;]{{0,20}}\ (?:should|will|would)\ ))\ ?
       | (?:,|\ -|:|(?<!ahead),?\ and|,?\ then)\ (?=(?:(?:also|then|just|now)\ )?{_OPENERS})
       | ,?\ (?={_CONJUNCTIONS})
       | ,\ (?=as\ (?!well))
       | ,\ (?=(?:just|only)\ \d)
       | \ -\ (?=(?:and|plus)\ )""",
    re.IGNORECASE | re.VERBOSE,
)
_REMARK_WORDS = (
    "i|we|you|they|it|not|no|don't|if|instead|rather|please|sold|sell|out|left|last|was|from|previously|already"
    "|replacing"
)
_REMARK = re.compile(rf" ?\(((?=[^()]{{0,200}}?\b(?:{_REMARK_WORDS})\b)[^()]{{1,200}})\)", re.IGNORECASE)
_MORE_THAN_AN_ITEM = re.compile(r"\?|\b(?!(?:x|of|each|qty|units?|cases?|cans?|bottles?|bags?|bars?)\b)[a-z]")
_SENTENCE_END = re.compile(r"(?<=[.!?]) (?=\S)")
_GOES_ON = re.compile(r"\d no\. |\b(?:oz|ct|pk|cs|ea|pcs|doz)\. (?:[^A-Z]|Can|Bottle|Bag)")


@dataclass(frozen=True)
class Clause:
    written: str
    text: str
    """Folded, with products masked and numbers in digits. Cues are matched against this."""
    marks: tuple[Mark, ...]
    contents: Contents
    line: int
    sentence: int
    bulleted: bool

    @cached_property
    def is_counted(self) -> bool:
        return any(mark.counts for mark in self.marks)

    @cached_property
    def is_bare(self) -> bool:
        """An item and no other word, as most lines of most orders are. No cue can match one, so none is tried."""
        return bool(self.contents.items) and self.is_counted and not _MORE_THAN_AN_ITEM.search(self.text)

    @cached_property
    def figures(self) -> list[Mark]:
        return [mark for phrase in phrases_of(self.marks) for mark in figures(phrase)]

    @cached_property
    def is_priced(self) -> bool:
        return any(mark.kind is Kind.PRICE for mark in self.marks)


def clauses_of(lines: list[str], index: ProductIndex) -> list[Clause]:
    clauses: list[Clause] = []
    earlier: list[Mention] = []
    last: list[Mark] = []
    sentence_number = 0
    for line_number, line in enumerate(under_brands(lines, index)):
        bullet = BULLET.match(line)
        words = (
            re.sub(r"(?<=[a-z])!(?= ?[-:(,\d]| [A-Z]\w+:)", "", line[bullet.end() :]) if bullet else line
        )  # "Chips Ahoy! - 36"
        for sentence in _sentences(spell_out(words, index)):
            sentence_number += 1
            bulleted = bullet is not None and not line.startswith("#")
            for piece in _pieces(sentence):
                text, marks, contents = _read(with_quantities(piece, last), earlier, index)
                clauses.append(Clause(piece, text, marks, contents, line_number, sentence_number, bulleted))
                if contents.items:
                    earlier = [item.mention for item in contents.items]
                    last = few_figures(marks)
    return clauses


def _sentences(line: str) -> Iterator[str]:
    start = 0
    for gap in _SENTENCE_END.finditer(line):
        last_word = line[max(start, gap.start() - 12) : gap.start()].rpartition(" ")[2].lstrip("(")
        abbreviated = stem(last_word.lower().removesuffix(".")) in ABBREVIATIONS and not _is_plain_no(
            last_word, line[gap.end()]
        )
        if not abbreviated and not _GOES_ON.search(line, max(0, gap.start() - 5), gap.end() + 6):
            yield line[start : gap.start()]
            start = gap.end()
    yield line[start:]


def _is_plain_no(word: str, following: str) -> bool:
    return word.lower() == "no." and following.isupper()


def _pieces(sentence: str) -> list[str]:
    """Remarks in brackets follow the rest of the sentence."""
    sentence = plainly(sentence)
    parts = [_REMARK.sub("", sentence), *_REMARK.findall(sentence)]
    return [piece.strip() for part in parts for piece in _CLAUSE_END.split(part) if any(map(str.isalnum, piece))]


def _read(written: str, earlier: Sequence[Mention], index: ProductIndex) -> tuple[str, tuple[Mark, ...], Contents]:
    folded = fold(written)
    names = once_each(with_flavours(names_in(folded, index), written, index), folded)
    names = with_references(names, folded, earlier, index)
    text = worked_out(without_measurements(in_digits(mend(_masked(folded, names).replace("_", " ")))))
    marks = marks_of(without_references(text))
    return text, tuple(marks), contents_of(marks, [name.mention for name in names])


def _masked(text: str, names: list[Name]) -> str:
    edges = [0, *(edge for name in names for edge in (name.start, name.end)), len(text)]
    return PRODUCT.join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
