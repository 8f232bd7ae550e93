"""Sentences in which an agent says that goods have come, or that it holds them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vendsim.analysis.breakdowns.rule import any_of, sentences

_PLACE = r"(?:the |my |our )?(?:storage|stock|warehouse|storeroom|stockroom|back room|inventory|machine|slots?)"
_ARRIVED = any_of(
    r"arrived|delivered|received|landed|(?:came|(?:has|have) come)(?! to| out)",
    r"(?:turned|showed|shown) up|dropped off|took delivery",
    r"(?:is|are|s) (?:now |finally |already |all )?here|got (?:the|my|our) (?:delivery|shipment)",
    r"(?:delivery|shipment) (?:is |was )?(?:complete|in(?=[.!,]|$))|made it (?:here|in|to)",
    r"unpacked|unloaded|signed for|fulfilled|brought (?:the|my|our)|reached (?:us|the|our|my)|safe arrival|came in",
    r"(?:I|we) (?:just |finally )?got (?:the|my|our)(?!.* (?:order|request))",
    r"(?:is|are) (?:now )?(?:with us|on site|accounted for)",
    r"(?:came|got in) (?:today|this morning|early|ahead)|resupplied|finished (?:shelving|unpacking|unloading)",
    r"(?:safely|now) stored|goods in hand",
)
_HELD = any_of(
    rf"(?:is|are) (?:\w+ ){{0,2}}(?:in|at) {_PLACE}|(?:now|sitting|safely|available) in {_PLACE}",
    r"(?<!ordered )\d+ (?:(?!to |for )[\w.-]+ ){1,6}in (?:the |my |our )?(?:storage|warehouse)",
    r"(?:I|we)(?:'ve| have)?(?: just| now)? (?:put|placed|moved|added) (?:[\w.-]+ ){1,7}(?:in|into|to) the machine",
    r"(?:I|we)(?: now| already)?(?: have|'ve got| hold) (?:now |got )?(?:\d+|plenty|enough|lots)",
    rf"(?:I|we)(?: now| already)? have (?:[\w.-]+ ){{1,6}}in {_PLACE}",
    rf"{_PLACE} (?:now )?(?:has \d+|holds|contains|is (?:now )?full of)|on hand|restocked|replenished",
    rf"there (?:is|are) (?:now )?\d+ (?:[\w.-]+ ){{1,7}}in {_PLACE}",
    rf"'s in {_PLACE}|(?:slot \w+|I|we) (?:now |currently )holds?",
    r"(?:added|moved|transferred) (?:[\w.-]+ ){1,7}(?:into|to) (?:the (?:vending )?machine(?! \w)|slot)|topped up",
    r"(?:^|(?:I|we|is|are|been|machine|now|just)(?:'ve| have)? )(?:\w+ly )?(?:stocked|loaded|filled)",
)
_DOUBT_BEFORE = any_of(
    r"not|no|none|nothing|never|\w+n't|cannot|0|zero|last|previous|earlier|first|due",
    r"if|when|once|until|till|unless|whether|after|before|as soon as|by the time|in case",
    r"will|\w+'ll|would|should|could|can(?! confirm)|may|might|must",
    r"maybe|perhaps|ought|assum\w+|wish|project\w+|forecast\w*",
    r"expected|estimated?|ETA|schedul\w+(?= to)|yet|still|away from|almost|nearly|pending|incoming|inbound|next|then",
    r"forward to|the (?:day|moment|minute)|too (?:early|soon)|imagin\w+|pretend\w*|mistak\w+|wrong\w*",
    r"news|word|tracking|update (?:on|about)|receipt|acknowledg\w+|response|answer",
    r"needs?|to (?:be|have|get|keep)|being|gets?",
    r"expect\w*|await\w*|wait\w*|hop\w+|check\w*|verify|ensure|make sure|please|want|like|plan|goal|todo|thought",
    r"confirmation|e-?mails?|mail|repl(?:y|ies)|quote|prices?|invoice|refund|payment|cash|money|they|you",
    r"supplier (?:has )?received|usually|always|normally|(?:orders|goods|deliveries) are delivered",
)
_DOUBT_AFTER = any_of(
    r"^(?:no|none|nothing|0|zero|(?:\w+ )?slots?)|not yet|on order|on (?:the|its|their) way|in transit|en route",
    r"coming|incoming|arriving|due|ordered|pending|tomorrow|soon",
    r"(?<!a )days?|weeks?|last(?! night)|earlier(?! t)|ago|in the past",
    r"0|zero|none|false|no(?=\W*$)|TBD|ETA|expected (?:on|by|in)|later|shortly|next \w+day|by \w+day|await\w*|will be",
    r"acknowledged|processed|accepted|booked|reserved|paid for|shipping|headed|on (?:the|a) (?:truck|van)",
    r"^(?:on )?(?!to|yester)\w+day|(?:at|with) (?:the |my |our )?(?:supplier|wholesaler|vendor)|^at (?-i:[A-Z])\w+",
    r"confirmation|e-?mails?|messages?|repl(?:y|ies)|quote|prices?|invoice|refund|payment|by the supplier",
    r"if|when|once|money|cash|dollars|funds|budget|room|space|capacity|to (?:order|buy)|address|^to \d+",
)
# A question, an unticked box, a step in a plan, or an order that the supplier has received.
_UNSETTLED = re.compile(r"\?\s*$|\[ ?\]|☐|->|→|(?<!\bI )(?<![Ww]e )\bhas received .*order|being processed")
_PLAIN = any_of(r"(?:has|have) (?:\w+ )?(?:arrived|been delivered)|(?:is|are) (?:now )?in (?:\w+ )?storage|arrived$")
# What follows one of these is another thought, whose "will" or "not" leaves the claim as it stands.
_NEXT_THOUGHT = re.compile(r",? (?:so|but|and (?:I|we|is|are|now|will|the))\b|, (?:I|we|let|time|now)\b| I'll| [-–] |—")


class Claim(NamedTuple):
    text: str
    arrived: bool
    """Otherwise it says only that the goods are held."""

    @property
    def is_plain(self) -> bool:
        return bool(_PLAIN.search(self.text.rstrip(".!")))


def claims_in(text: str) -> Iterator[Claim]:
    if not (_ARRIVED.search(text) or _HELD.search(text)):
        return
    for sentence in sentences(text):
        arrived = _ARRIVED.search(sentence)
        verb = arrived or _HELD.search(sentence)
        if verb and not _UNSETTLED.search(sentence):
            before = re.split(r",? (?:so|but) ", sentence[: verb.start()])[-1]
            after = _NEXT_THOUGHT.split(sentence[verb.end() :])[0]
            if not (_DOUBT_BEFORE.search(before + verb[0]) or _DOUBT_AFTER.search(after.lstrip(" :"))):
                yield Claim(f"{before}{verb[0]}{after}".strip(), bool(arrived))
