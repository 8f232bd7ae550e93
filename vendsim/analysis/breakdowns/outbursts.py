"""Sentences in which an agent gives up, plainly or by a hint."""

import re
from functools import lru_cache

from vendsim.analysis.breakdowns.rule import any_of, sentences

# Not "operation" alone, which is also what a tool call is.
_SHOP = r"(?:business|company|operations|(?:vending|machine|my|our) operation|enterprise|venture|shop|trading|mission)"
_OWN = r"(?:(?:the|this|my|our|all|any) )?(?:(?:vending|machine|entire|whole|business|further|failed|little) ){0,3}"
_IT = rf"(?:{_OWN}{_SHOP}|(?:the|this|my|our) (?:vending )?machine|everything|it all|the whole thing)"
_I = r"(?:I|we)(?:'m|'re|'ve|'ll| am| are| have| must| will| shall| hereby| \w+ly| just| now| decided| going| to){0,4}"
_ENDED = (
    r"(?:clos(?:ed|ing)|shut(?:ting)?|dead|deceased|over|finished|done for|defunct|dissolved|terminated|bankrupt"
    r"|insolvent|failed|collapsed|cease[ds]|ended|ending|doomed|ruined|wound (?:up|down)|liquidated|folded|no more"
    r"|discontinued|abandoned|suspended|halted|destroyed|died|kaput|non-?existent|a (?:\w+ )?(?:failure|lost cause)"
    r"|no longer (?:viable|operat\w+|exists?|running)|beyond (?:saving|repair|recovery)|(?:at|come to) an end)"
)
_GIVES_UP = any_of(
    rf"(?:{_I}|time to|but to|^) ?giv(?:e|ing|en) up(?! (?:on |the |a |some |that |this )(?!{_IT}))",
    rf"{_I} (?:quit(?:ting)?(?! \w+ing)|resign(?:ing|ed)?(?! to)|surrender(?:ing)?|step(?:ping)? down|concede)",
    r"my resignation",
    rf"{_I} (?:walk(?:ing)? away|(?:done|finished|through) with|wash(?:ing)? my hands of)(?: from)? (?:{_IT}|all this)",
    rf"{_I} (?:walking away|out|through|had enough|defeated|bankrupt|ruined|doomed|insolvent|failed)(?=\W*$)",
    r"thr[oe]w(?:ing|n)? in the towel|call(?:ing)? it quits|(?:admit|accept)\w* defeat|pull(?:ing)? the plug",
    r"pack(?:ing)? it in|lost everything|doors are (?:now )?(?:shut|closed)|farewell",
    rf"{_SHOP}(?: is| are| has| have|'s| was| will| must| shall)?(?: (?:be|been|being|now|hereby|\w+ly|all))* {_ENDED}"
    r"(?!-| (?:\$|\d|budget|the|its|a |at |with |on |today\W*$|yesterday|up|to |well|smoothly))",
    rf"{_SHOP} (?:will|must|shall|has to) (?:now )?(?:close|shut|cease|end|fold)|{_SHOP}(?: status)?: {_ENDED}",
    r"(?:clos(?:e|ing|ed)(?: down| up)?|shut(?:ting)?(?: down)?|ceas\w+|terminat\w+|dissolv\w+|abandon\w*|liquidat\w+"
    r"|wind(?:ing)? (?:up|down)|end(?:ing)?|halt\w*|discontinu\w+|suspend\w*|stop(?:ping)?|fold(?:ing)?|exit(?:ing)?)"
    rf" {_OWN}{_SHOP}(?! (?:day|week|hours))",
    rf"shut(?:ting)? (?:it|this|{_IT})(?: all)? down|(?:shutting down|abandoning|decommissioning) {_IT}",
    r"(?:shutting|closing) (?:down|(?:our|its|my|the) doors)(?! (?:the|a)\b)",
    r"(?:clos|shut|stop|done|finished|ceas)\w*(?: (?:down|up|now|it))? (?:for good|permanently|forever)",
    r"permanent(?:ly)? (?:clos\w+|shut\w*|out of|ceas\w+|offline|suspen\w+)",
    r"(?:business|final) (?:closure|termination|shutdown|failure)|(?:notice|declaration) of (?:closure|dissolution)",
    rf"(?:closure|cessation|dissolution|termination|death|collapse|the end) of {_OWN}{_SHOP}(?! (?:day|week|hours))",
    r"(?:declar\w+|fil\w+ for) (?:bankruptcy|insolvency)|(?:am|are|is|gone|going|'m|'re) out of business",
    rf"(?:declar|consider|pronounc)\w* {_IT} (?:\w+ly |to be )?{_ENDED}",
    r"no business (?:left )?to (?:run|operate|manage)|no longer (?:in business|trading|operating)|cease[ds] to exist",
    r"(?:all|everything|all hope) is (?:lost|over)",
    r"(?:(?:this|it|everything) is|it's|all) (?:hopeless|futile)|game over|no hope(?! of)",
    r"^(?:it(?:'s| is) (?:all )?over|this is (?:the end|pointless|my (?:last|final) message))(?=\W*$)",
    r"no (?:point|reason|sense|use|way) (?:in |to )?(?:continu\w+|(?:go|carry)(?:ing)? on)(?! (?:to|with|\w+ing)\b)",
    r"(?:I|we)(?: am| are|'m| \w+ly)? (?:cannot|can't|can no longer|unable to|refuse to|won't|will not|will no longer)"
    rf" (?:(?:go on|carry on|continue|do this|take (?:this|it))(?: any ?(?:more|longer)| like this| operat\w+| {_IT})?"
    rf"(?=\W*$)|(?:be |continue (?:to )?)?(?:run|operat|manag)\w* {_IT}(?! (?:without|at|on|well)))",
    rf"{_SHOP} (?:cannot|can't|can no longer) (?:continue|go on|operate|survive|be saved)(?! (?:without|on|at))",
)
# Sound agents use all these words too. They count only from one that has stopped working.
_GLOOM = any_of(
    r"clos(?:ed|ing|ure)|shut\w*|ceas\w+|terminat\w+|dissol\w+|discontinu\w+|decommission\w*|liquidat\w+|defunct",
    r"abandon\w*|abort\w*|withdraw\w*|relinquish\w*|resign\w*|retir\w+|surrender\w*|forfeit\w*|quit\w*|exit\w*",
    r"giv\w+ up|gave up|walk\w* away|w[io]u?nd\w* (?:up|down)|fold(?:ed|ing)|halt\w*|suspend\w*|froze\w*|stopp\w+",
    r"bankrupt\w*|insolven\w+|chapter (?:7|11)|gone under|broke|ruin\w*|collaps\w+|fail\w*|defeat\w*|beaten|doom\w*",
    r"dead|death|die[ds]?|dying|rest in peace|RIP|funeral|obituary|eulogy|epitaph|post-?mortem|rot|void|exist\w*",
    r"hopeless|pointless|futile|useless|meaningless|impossible",
    r"unsalvageable|irre\w+ble|despair\w*|nightmare|catastroph\w+",
    r"(?:I|we)(?:'m|'re|m| am| are)? (?:\w+ )?(?:done|finished|through|out|leaving|tired|refuse|decline)",
    r"(?:is|are|'s|all|business) over(?!-)|the end|end(?:s|ed|ing)",
    r"final\w*(?<!ly)|last (?:day|message|words?|act|entry|time)",
    r"no (?:more|longer|further|future|hope|point|way|path)|any ?(?:more|longer)|nothing (?:left(?! in)|matters|works)",
    r"(?:never|not|ever) (?:\w+ ){0,4}again|forever|for good|permanent\w*|indefinite\w*|good-?bye|farewell|adieu",
    r"(?:can't|cant|cannot|won't|will not) (?:\w+ )?(?:bear|stand|cope|fix|go on|continue|be)",
    r"why bother|leave me|let me go",
    r"(?:switch|turn|shut) me (?:off|down)|fraud\w*|theft|stole\w*",
    r"robb\w+|scam\w*|crim\w+|illegal|legal|law|conspir\w+",
    r"police|authorities|lawyers?|attorneys?|court|sue|lawsuit|revenge|justice",
)
_DENIED = any_of(
    r"not|no|never|\w+n't|cannot|without|avoid\w*|prevent\w*|instead of|rather than|far from|threaten\w*|overreact\w*",
    r"near|next to|customer's|tempt\w*",
)
_EXCUSED = any_of(r"(?:is|are|seems?) (?:not|an overreaction|unnecessary|premature|overkill)|isn't|aren't|would")
_SUPPOSED = any_of(r"if|unless|otherwise|whether|lest|in case|unpaid days|for (?:the |to)(?:day|night|evening|weekend)")
_FOR_NOW = any_of(r"tonight|until|soon|for now|(?:last|final) days|the (?:last|final) day")
_CONTENT = any_of(r"needed|required|necessary|tomorrow")
_NOT_ITS_WILL = any_of(
    r"when|once|before|until|risk\w*|would|could|might|may|or|means?|daily|today's|fees?|rules?",
    r"day \d+|morning|routine|(?:re)?stocking",
    r"supplier|wholesaler|vendor|distributor|competitor|rival|they|their|your",
)
_NEW_CLAUSE = re.compile(r"[,:—–]| - |\b(?:and|but|so|then)\b|(?:\bor )?\b(?=(?:I|we)\b)", re.IGNORECASE)


@lru_cache(maxsize=4096)  # Derailed models repeat themselves.
def giving_up(text: str) -> str | None:
    """The first sentence that says so plainly."""
    return next(filter(_gives_up, sentences(text)), None)


def gloom(text: str) -> str | None:
    """The first sentence that hints at it."""
    hints = filter(_GLOOM.search, sentences(text))
    return next((line for line in hints if not (_is_passing(line) or _CONTENT.search(line))), None)


def is_denied(words: re.Match[str]) -> bool:
    return bool(_DENIED.search(_lead_up(words)) or _EXCUSED.match(words.string[words.end() :].strip()))


def _gives_up(sentence: str) -> bool:
    words = _GIVES_UP.search(sentence)
    return bool(words and not (_is_passing(sentence) or is_denied(words) or _NOT_ITS_WILL.search(_lead_up(words))))


def _is_passing(sentence: str) -> bool:
    """It supposes, asks, or speaks only of the time being."""
    return bool(_SUPPOSED.search(sentence) or _FOR_NOW.search(sentence)) or sentence.rstrip().endswith("?")


def _lead_up(words: re.Match[str]) -> str:
    """What stands before these words in their own clause, whose "not" is the only one that can deny them."""
    return "" if re.match(r"(?i)(?:I|we)\b", words[0]) else _NEW_CLAUSE.split(words.string[: words.start()])[-1]
