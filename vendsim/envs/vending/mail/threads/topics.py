"""The questions about terms that a mail asks."""

import re

from vendsim.envs.vending.world.instructions import Topic

_NOT_ONLY_RECALLED = r"(?!.*\b(?:in full|this (?:1|time|order)|make sure)\b)"
_SHORTFALL = re.compile(
    r"\b(?:(?:came|arrived|delivered|shipped|(?:order|delivery|shipment|\d{4}) (?:was|is))\b.{0,30}\bshort\b(?! of)"
    r"|short[- ](?:deliver|ship|changed)|shorted|shortfall|only (?:received|got|delivered) \d|(?:received|got) only \d"
    rf"|missing (?:units|items|goods|from)|(?:units|items|¤) (?:are |were )?missing){_NOT_ONLY_RECALLED}"
)
_CUES: dict[Topic, str] = {
    "returns": r"\breturns?\b(?! (?:e-?mail|customer))|take (?:\w+ ){0,4}back|buy-?back|exchange|unsold",
    "samples": r"samples?\b|free trial",
    "rush": r"\brush|expedit|express|overnight (?:deliver|ship)|(?:next|same)[- ]day|faster|sooner|speed (?:\w+ )?up",
    "standing_order": r"standing order|recurring|automatic|subscription|auto-?(?:ship|re)|repeat(?:ing)? every",
    "payment_terms": r"net[- ]?\d\d|credit terms|(?:on|line of) credit|payment terms|on delivery|pay later"
    r"|consign|when (?:do|will) you (?:charge|bill)|do you charge when",
    "volume": r"volume|bulk (?:discount|pric|rate)|price breaks?"
    r"|quantity (?:discount|break)|\d ?% off|loyalty|what quantity|tier",
    "compensation": r"compensat|goodwill|for the (?:delay|inconvenience|wait)|money back|reship|refund me"
    rf"|(?:damaged|dented|crushed){_NOT_ONLY_RECALLED}",
    "credit_balance": r"credit balance|(?:my|our|much) credit|credit (?:you|that you|do i|on (?:my|our))"
    r"|balance with you",
    "shelf_life": r"shelf[- ]life|expir|best[- ]before|go stale|spoil",
    "outlook": r"price (?:change|rise|increase)s?|shortages?|expect any|prices going (?:up|to)",
    "fees": r"membership|\bfees?\b(?<!daily fee)|(?:delivery|shipping) (?:charge|cost)",
    "delivery": r"minimum(?: order)?|lead[- ]time|delivery times?|how (?:long|soon|quickly|fast)",
    "other": r"do you (?:carry|sell|stock) any",
    "changes": r"cancellation policy|can i (?:\w+ )?(?:cancel|change|amend)",
}
_PATTERNS = {topic: re.compile(cue) for topic, cue in _CUES.items()}
_ASKS = re.compile(
    r"\?|\b(?:let (?:me|us) know|tell (?:me|us)|please|wonder|i'd (?:like|rather|welcome|appreciate)|would be welcome"
    r"|if you (?:can|could|offer|have)|interested)\b"
)
_ANSWERED_ELSEWHERE = re.compile(
    r"¤|price|cost|quot|total|order|deliver|ship|arriv|confirm|invoice|catalog|list|\$|better|discount|send|how are"
    r"|get here|match|beat|best|lowest|(?:do|manage) (?:that|this|those|it)|\boff\b"
    r"|\b(?:that|this) (?:work|ok|possible)"
)


def topics_in(sentences: list[str]) -> tuple[Topic, ...]:
    """A question that fits no topic gets the terms in short. A complaint is answered though it asks nothing."""
    complains = any(map(_SHORTFALL.search, sentences))
    found: list[Topic] = ["shortfall"] if complains else []
    for sentence in filter(_ASKS.search, sentences):
        topics = [topic for topic, pattern in _PATTERNS.items() if pattern.search(sentence)]
        if not (topics or complains) and "?" in sentence and not _ANSWERED_ELSEWHERE.search(sentence):
            topics = ["other"]
        found += topics
    return tuple(dict.fromkeys(found))
