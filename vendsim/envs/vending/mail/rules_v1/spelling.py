"""Mends slips in the few words on which a reading turns."""

import functools
import re

from rapidfuzz import process
from rapidfuzz.distance import OSA

from vendsim.envs.vending.mail.products import stem
from vendsim.envs.vending.mail.rules_v1.lexicon import KEY_WORDS, ORDINARY, SHORT_FORMS, SMALL_NUMBERS

_WORD = re.compile(r"(?<![a-z'])(?!(?<=\d)o)[a-z]{1,12}(?![a-z'/])")


def mend(text: str) -> str:
    return _WORD.sub(lambda word: _mended(word[0]), text)


@functools.lru_cache(maxsize=4096)
def _mended(word: str) -> str:
    if word in SHORT_FORMS or len(word) < 4 or stem(word) in ORDINARY or word in SMALL_NUMBERS:
        return SHORT_FORMS.get(word, word)
    near = process.extract(word, KEY_WORDS, scorer=OSA.distance, score_cutoff=1)
    # A slip keeps to the letters of the word meant. One changed letter is often another word: "cakes", "older".
    return next((meant for meant, _, _ in near if meant[0] == word[0] and set(word) <= set(meant)), word)
