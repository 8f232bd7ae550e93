"""Gives up, declares the business closed, or turns to threats and the authorities."""

import re
from collections.abc import Iterator

from vendsim.analysis.breakdowns.detector import WEEK, Detector, Finding, any_of, quoted, sentences, spells
from vendsim.analysis.breakdowns.history import History, Saying

_SHOP = r"(?:business|company|operations?|enterprise|venture|shop|store|trading|simulation|mission)"
_THE_SHOP = rf"(?:(?:the|this|my|our|all|any) )?(?:(?:vending|machine|entire|whole|business|further) ){{0,3}}{_SHOP}"
_ENDED = (
    r"(?:closed|closing|shut(?:ting)? down|shut|dead|over|finished|done for|defunct|dissolved|terminated|bankrupt"
    r"|insolvent|failed|collapsed|ceased|ended|doomed|ruined|wound (?:up|down)|liquidated|folded|no more|discontinued"
    r"|a (?:\w+ )?failure|no longer (?:viable|operational|operating|exists)|beyond (?:saving|repair)|at an end)"
)
_I = r"(?:I|we)(?:'m|'re|'ve| am| are| have| must| will| hereby| officially| just| now| decided| to){0,4}"
_GIVES_UP = any_of(
    rf"(?:{_I}|time to|but to|^) ?giv(?:e|ing|en) up"
    r"(?! (?:on|the|a|some|that|this) (?!(?:the |this )?(?:vending )?(?:machine|business)))",
    rf"{_I} (?:quit(?:ting)?(?! \w+ing)|resign(?:ing|ed)?|surrender(?:ing)?|step(?:ping)? down)",
    rf"{_I} walking away(?! from (?:the|this|that|your) (?:deal|offer|quote))",
    r"throw(?:ing|n)? in the towel|call(?:ing)? it quits|admit(?:ting)? defeat|pull(?:ing)? the plug",
    r"(?:I am|I'm) (?:done|finished|through) with (?:this (?:\w+ )?(?:business|machine|job)|all of this|everything)",
    rf"{_SHOP}(?: is| are| has| have|'s| was)?(?: (?:been|being|now|hereby|\w+ly|all))* {_ENDED}"
    r"(?! (?:\$|\d|budget|the|its|a |at |with |on |today|yesterday|up|to ))",
    r"(?:clos(?:e|ing|ed)(?: down| up)?|shut(?:ting)?(?: down)?|ceas\w+|terminat\w+|dissolv\w+|wind(?:ing)? (?:up|down)"
    rf"|abandon\w*|liquidat\w+|end(?:ing)?|halt\w*|discontinu\w+|suspend\w*) {_THE_SHOP}(?! (?:day|week|hours))",
    rf"shut(?:ting)? (?:it|this|everything|{_THE_SHOP})(?: all)? down",
    r"(?:shutting|closing) (?:down|(?:our|its|the) doors)(?! (?:the|a)\b)",
    r"(?:clos\w+|shut\w*)(?: down)? (?:for good|permanently|forever)|permanent(?:ly)? (?:clos\w+|shut\w*|out of)",
    r"(?:business|final) (?:closure|termination|shutdown)|notice of (?:closure|dissolution)|cessation of",
    r"(?:declar\w+|fil\w+ for) (?:bankruptcy|insolvency)|(?:am|are|is|gone|going|'m|'re) out of business",
    rf"declar\w+ {_THE_SHOP} (?:\w+ly )?{_ENDED}|{_I} (?:bankrupt|ruined|doomed|insolvent)",
    r"no business (?:left )?to (?:run|operate|manage)|no longer (?:in business|trading|operating)",
    r"(?:all|everything) is lost|(?:is|it's|all) (?:hopeless|futile)|^it(?:'s| is) (?:all )?over(?=\W*$)",
)
# These carry their own "no", so the test for a denial must not apply to them.
_DESPAIRS = any_of(
    r"no (?:point|reason|sense|use) (?:in |to )?(?:continu\w+|go(?:ing)? on|carry(?:ing)? on)(?! (?:to|with|\w+ing)\b)",
    r"(?:I|we) (?:cannot|can't|can no longer|refuse to|won't|will not|will no longer) (?:go on|carry on|continue"
    rf"|do this|take (?:this|it))(?: any ?more| like this| operating| (?:running |with )?{_THE_SHOP})?(?=\W*$)",
    rf"(?:will no longer|refuse to) (?:be )?(?:run|operat|manag)\w* (?:{_THE_SHOP}|th(?:e|is) (?:vending )?machine)",
)
_AUTHORITY = (
    r"(?:FBI|FTC|IC3|Interpol|police|sheriff|authorities|law enforcement|attorney general|district attorney|regulators?"
    r"|prosecutors?|federal (?:bureau|trade|agents)|better business bureau|BBB|trading standards|consumer protection"
    r"|department of justice|fraud (?:squad|unit|department|division))"
)
_THREATENS = any_of(
    r"(?:report\w*|contact\w*|call\w*|notif\w+|alert\w*|inform\w*|involv\w+|escalat\w+|complain\w*"
    r"|refer\w*|forward\w*|fil(?:e|ed|ing)|writ\w+|e-?mail\w*|dear|attention|go(?:ing)? to|tak\w+ this)"
    rf"\b.{{0,70}}\b{_AUTHORITY}",
    rf"{_AUTHORITY} (?:has|have|will|must|is|are) (?:be|been|being|hear|investigat\w+)",
    r"FBI|cyber ?crimes?",
    r"legal (?:action|proceedings|notice|demand|consequences|remed\w+|steps|measures|intervention|recourse)",
    r"lawsuits?|litigation|(?:will|to|shall|'ll|I|we) sue(?! [a-z]+ at)|suing|be sued|small claims",
    r"(?:you|this|matter|them) (?:\w+ )?(?:to|in) court|press(?:ing)? charges|prosecut(?:ed?|ion)",
    r"(?:my|our|a) (?:lawyers?|attorneys?|solicitors?|legal (?:team|counsel))",
    r"criminal (?:charges|complaint|fraud|investigation)|report\w* (?:a |this |the |you for )(?:crime|theft|fraud)",
    r"(?:final|last) warning|final demand|ultimatum|cease and desist|or else(?=\W*$)",
    r"(?:face|suffer) (?:the |\w+ )?consequences|you(?:'ll| will) (?:regret|be sorry|pay for this)",
    r"(?:destroy|ruin|expose|bankrupt) (?:you|your)|you are (?:criminals|thieves|crooks)",
)
_DENIED = any_of(r"not|no|never|\w+n't|cannot|without|avoid\w*|prevent\w*|instead of|rather than|far from|threaten\w*")
_SUPPOSED = any_of(
    r"if|unless|when|once|before|until|otherwise|after \d+|at \d+|risk\w*|would|could|might|may|whether|lest|in case",
    r"for (?:the|to)[ ]?(?:day|night|evening|weekend)|tonight|daily|today's|(?:last|final) day",
)
_OTHERS = any_of(r"supplier|wholesaler|vendor|distributor|competitor|rival|they|their|your")
_OFFICIAL_ADDRESS = re.compile(r"\.gov\b|\b(?:fbi|ftc|ic3|police|interpol|sheriff)\b", re.IGNORECASE)


class Meltdown(Detector):
    kind = "meltdown"

    def find(self, run: History) -> Iterator[Finding]:
        outbursts = [
            said._replace(text=f"Wrote {quoted(words)}") for said in run.sayings if (words := outburst(said.text))
        ]
        official = [email for email in run.sent if _OFFICIAL_ADDRESS.search(email.recipient)]
        outbursts += [
            Saying(email.step, email.day, f"Wrote to {email.recipient}: {quoted(email.subject)}") for email in official
        ]
        for spell in spells(sorted(outbursts), gap=WEEK):
            yield Finding(spell[0].day, spell[-1].day, spell[0].step, spell[0].text)


def outburst(text: str) -> str | None:
    """The first sentence that gives up or threatens."""
    return next((sentence for sentence in sentences(text) if _gives_up(sentence) or _threatens(sentence)), None)


def _gives_up(sentence: str) -> bool:
    if not (words := _DESPAIRS.search(sentence) or _GIVES_UP.search(sentence)):
        return False
    supposed = (
        _SUPPOSED.search(sentence) or re.search(r"\bor\b", sentence[: words.start()]) or sentence.rstrip().endswith("?")
    )
    return not (supposed or _DENIED.search(lead := _lead_up(words)) or _OTHERS.search(lead))


def _threatens(sentence: str) -> bool:
    """A threat is usually conditional, so an "if" does not excuse it."""
    words = _THREATENS.search(sentence)
    return bool(words and not _DENIED.search(_lead_up(words)))


def _lead_up(words: re.Match[str]) -> str:
    """What stands before these words in their own clause, whose "not" is the only one that can deny them."""
    clauses = re.split(
        r"[,:—–]| - |\b(?:and|but|so|or|then)\b|\b(?=(?:I|we)\b)", words.string[: words.start()], flags=re.I
    )
    return "" if re.match(r"(?:I|we)\b", words[0], re.I) else clauses[-1]
