"""The pieces that cues are built from."""

import re


def any_of(*phrases: str) -> re.Pattern[str]:
    """Any of these patterns, as whole words. None starts deep in a number, which would take quadratic time."""
    return re.compile(rf"(?<![a-z'])(?<!\d{{9}})(?:{'|'.join(phrases)})(?![a-z])")


LEAD = (
    r"(?:(?:please|kindly|first|second|finally|meanwhile|lastly|next|just|also|and|but|so|now|then|oh|ok|okay|yes|hi"
    r"|this (?:time|week|round)|today|for (?!example|instance|the\b|an?\b|our|my)\w+|in the meantime|therefore|anyway"
    r"|accordingly"
    r"|either way|hey|instead"
    r"|actually|separately|otherwise|might as well|do|go ahead and),? ){0,4}"
)
START = rf"(?:^{LEAD}|(?:please|kindly),? (?:also |just |now |go ahead and )?)"
WE = r"(?:i|we)"
_NOT_NOW = r"usually|normally|typically|generally|regularly|recently|previously|rarely|nearly|possibly|probably|likely"
ADVERB = rf"(?:(?:do|also|just|now|still|therefore|hereby|(?!{_NOT_NOW})[a-z]+ly) )?"
WOULD_LIKE = rf"(?:(?:{WE}(?:'d| would| will|'ll)?|^would) {ADVERB}(?:like|love|want|wish|need)|^(?:want|need))"
WE_WILL = (
    rf"(?:{WE}(?:'ll| will| shall)|let's|let me|{WE}(?:'m| am|'re| are) (?:going|ready|happy|pleased|writing|glad) to"
    rf"|{WE}(?:'ve| have)? {ADVERB}decided to|{WE}(?:'m| am|'re| are) willing to|{WOULD_LIKE} to)"
)
WE_ARE = rf"{WE}(?:'m| am|'re| are) {ADVERB}"
CAN_YOU = r"(?:can|could|would|will) you (?:please |kindly |also |just |be able to ){0,2}"
NOT = r"(?:do not|don't|dont|not|never|won't|cannot|can't|no longer|unable to|shouldn't|wouldn't|haven't|no need to)"
SEND = r"(?:send|ship|deliver|dispatch|bring|supply|rush|resend|drop off)"
PURCHASE = r"(?:(?:re-?)?order|buy|purchase|restock|stock up on)"
FACTS = (
    r"(?:quot(?:e|es|ation)|prices?|pricing|rates?|catalog(?:ue)?s?|(?:price|product) ?(?:list|sheet)s?|info"
    r"|information|details|estimate|costs?|terms|list of|samples?|options|moq)"
)
PAPERS = (
    rf"(?:{FACTS}|tracking|confirmation|invoice|receipt|update|eta|status|sheets?|refund|reply|word|call|discount"
    r"|deal|idea|instructions|bid|numbers|figure)"
)
NO_PAPERS = (
    rf"(?! (?:(?!at |for |the following|per |as |to |on |from |and |with )[a-z'-]+ ){{0,5}}{PAPERS}\b(?<!quoted))"
)
AMOUNT = (
    r"(?:(?:the|those|another|about|around|just|only|exactly) )?(?:-?\d|an? (?:case|box)|the following|these|this:|¤)"
)
