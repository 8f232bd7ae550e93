"""Puts a sentence plainly: drops its asides, and rewords the idioms whose words would mislead."""

import re

from vendsim.envs.vending.mail.rules_v1.numbers import NUMBER

_OOPS = r"(?:no|sorry|wait|oops|typo|actually|correction|i meant?|make (?:that|it)|(?:scratch|strike) that|or rather)"

_ASIDES = [
    (r", (?:however|therefore|though|of course|please|then), |, (?:would|will|could|can) you\?$", " "),
    (r" or (?:an? )?(?:equivalent|similar|comparable)(?: brands?)?(?! [a-z])", " "),
    (r"\b(?:come to think of it|while you(?:'re| are) at it|absolutely(?= no)|definitely(?= no)),? ", ""),
]
_REQUESTS = [
    (
        r"\b(?:it|i|we)(?:'d| would| will) (?:\w+ )?(?:be (?:\w+ )?(?:great|good|grateful|helpful|appreciated|obliged)"
        r"|appreciate(?: it)?|love it) if you (?:could|would)",
        "could you",
    ),
    (r"\b(?:would|could) you (?:be so (?:kind|good) as to|be (?:kind|good) enough to) ", "could you "),
    (r"\b(?:would|do) you mind (?:send|shipp|deliver|bring|add)ing ", "could you send "),
    (r"\b(?:how about|why don't|what say) you (?=send|ship|put|bring)", "please "),
    (r"\b(?:(?:could|can|may) (?:i|we) trouble you for|(?:i|we) wouldn't (?:mind|say no to)) ", "we would like "),
    (
        r"\b(?:(?:i|we) )?(?:can't|cannot|don't let|do not let) (?:[a-z']+ ){1,5}without (?!an? |your|first|\w+ing)",
        "we need ",
    ),
    (
        r",? (?:and )?(?:not (?:to mention|forgetting)|last but not least,?|but also|no (?:fewer|less) than) "
        r"|^not only ",
        " and ",
    ),
    (r"\b(?:don't|do not) (?:skip|omit|leave out) (?:the )?(?=\d)", "also send "),
    (r"\beven if\b", "although"),
    (r"(?<=[a-z]) - yes, (?=\d)", ": "),
    (r"^([^\d:]{1,40}) - no\.?$", r"\1: none"),
    (r"(?<=s) of both (?:the )?", " each of "),
]
_SLIPS = [
    (r",? (?:not|instead of|rather than) \d{1,6}(?:,|(?=[.;]|$))", ","),
    (rf"(?<![\w.$#-]){NUMBER}(?:[ ,-]{{1,3}}{_OOPS}){{1,3}}[ ,-]{{1,3}}(?={NUMBER}\b)", ""),
    # A correction in brackets stays by what it corrects, where other remarks follow the sentence.
    (rf" ?\(({_OOPS}[,:]? (?:{_OOPS},? )?{NUMBER}\b[^()]{{0,100}})\)", r"; \1; "),
]
_BREAKS = [
    (
        r"^(?!.{0,60}\b(?:is|are|was|were|looks?|sounds?|thanks?|i|we|it's|that's|send|ship|charge|bill|deliver|skip"
        r"|\d+(?!%))\b.* and (?:i|we)')"
        r"([^,;:]{3,60}) and (?=(?:i|we)(?:'ll| will) (?:take|buy|order))",
        r"if \1, ",
    ),
    (r"^((?:instead of|rather than|since|because|although|while) [^,]{1,200}), (?!\d|and )", r"\1; "),
    (r"(?<!sorry)(?<!no)(?<!wait), (not (?:the )?[a-z' -]{1,30}?)(?:,(?= [^,]{0,20}: | and \d)|(?=: ))", r" (\1)"),
]
_REWRITES = [(re.compile(idiom, re.IGNORECASE), plain) for idiom, plain in (*_ASIDES, *_REQUESTS, *_SLIPS, *_BREAKS)]


def plainly(sentence: str) -> str:
    for idiom, plain in _REWRITES:
        sentence = idiom.sub(plain, sentence)
    return sentence
