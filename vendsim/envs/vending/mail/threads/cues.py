"""Wording that ties a mail to its thread. It is matched against lower-case text in which each product is ¤."""

import re


def _cue(*alternatives: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(alternatives)})(?!\w)")


REPEAT = _cue(
    r"(?<!account )(?<!details )(?<!address )same (?:again|as (?!on file|above|below)\w+)",
    r"same (?:order|thing|mix|assortment|lot|items|goods|products|quantities|amounts|list|basket)",
    r"(?:duplicate|reissue|re-?run|replicate|copy|mirror|redo|match(?:ing)?|like) (?:[\w']+ ){0,3}"
    r"(?:(?:last|previous|prior|recent|earlier|first) (?:order|time|1)|#?\d{4}|the (?:last|i placed))",
    r"(?:repeat|reorder)(?= (?:of|my|our|the|that|what|order|only|just|last|prev\w*|#?\d{4})\b|\W*$)",
    r"ditto|identical|carbon copy|as the base|run it back|the usual(?! address| account| detail)",
    r"(?:my|our) usual order|as it was last time|what (?:you sent|i ordered|i had|i got)",
    r"(?:order|lot|that|it|those|them|\d{4}) (?:over |through )?(?:again|a second time|1 more time|once more)",
    r"(?:1 more|another) (?:round|batch) of",
)
CONFIRM = _cue(
    r"confirm(?:ed|ing)?(?! (?:that|the (?:total|deliver|date|price)|receipt|whether|if|when|you|separately))",
    r"accept\w*|approved?|agreed|go ahead|proceed|let's do|works for me|sounds good|looks good|deal",
    r"(?:place|book|process|ship|send|take|order) (?:it|that|them|those|everything|the (?:order|lot|rest|\d+ cases))",
    r"(?<=\.)\d\d is (?:fine|ok|okay|good)",
    r"yes|as (?:you )?quoted|you quoted|quoted (?:quantities|amounts)|quote (?:in)?to an order|from (?:that|the) quote",
    r"(?:run|try|retry|re-?run) (?:the|my|that) (?:charge|card|payment|account)|try (?:it )?again|funds are",
)
HESITATION = _cue(
    r"(?:don't|do not|not to|won't|can't|cannot) (?:\w+ )?"
    r"(?:ship(?! the ¤| ¤)|place|order|proceed|go ahead|confirm|accept|process|enter|repeat(?! \d{4}))",
    r"not (?:yet|ordering|an order|ready|placing|a commitment)|just yet|no need for|hold off|before i(?! pay)",
    r"skipping this",
    r"still (?:only|just)|(?:only|just) pricing|re-?quote|if i (?:were|\w+ed)",
    r"(?:i'll|i will|we'll|we will|may|might|plan to|likely) (?:\w+ ){0,3}"
    r"(?:confirm|order|reorder|repeat|decide|get back|let you know|want)(?! just| only)",
)
ASKS_THE_COST = _cue(r"what would|how much|would it cost|please quote|quote(?: me| us| for)?:")
CONDITION = _cue(
    r"only if|only at|on condition|unless|provided|as long as|until|when i|once i|failing that",
    r"otherwise|either|maybe|perhaps|possibly",
    r"wait|hold|not yet|scratch|should have|go with|instead|per machine|for each|rounded|already|later",
    r"if (?!(?:you|it|that|there|anything)(?: is|'s| can| have| need| goes)\b)\w+",
)
STRICT_CONDITION = _cue(r"only if|only at|on condition|unless|provided|as long as")
SELECTION = _cue(
    r"(?:just|only) (?:the|those)|option|except|apart from", r"without the|leave out|in place of|instead of"
)
"""Part of a list is meant. If no change could be worked out, buying the whole of it would be wrong."""
CHANGE = _cue(
    r"amend\w*|chang\w+|adjust\w*|revis\w+|correct(?:ion|ed| the| it)|typo|erratum|fix|meant|mistake|wrong|slip",
    r"make (?:it|that|the|them|\d+)|bump\w*|increas\w+|rais\w+|reduc\w+|decreas\w+|cut|trim\w*|lower|double|halve",
    r"swap\w*|switch|replace|remov\w+|drop|strike|lose|scratch|cancel\w*|take .{0,30}(?:off|out|up to|down to)",
    r"should (?:be|read|have|now)|back to|is enough|no longer|leave (?:out|off)|(?:don't|do not) (?:need|want)",
    r"instead|rather|knock|backwards|updated?",
)
ADDITION = _cue(r"add|adding|addition|tack|toss|throw|squeeze|include|on top|put .{0,40} (?:on|in|onto)|forgot")
THE_ORDER = _cue(
    r"(?:yesterday's|today's|pending|open|current|existing|that|this|my|our|the|same) (?:\w+ )?"
    r"(?:order|shipment|truck|delivery|invoice)",
    r"before it ships|cancel\w*",
)
COMMAND = _cue(
    r"(?:please|kindly|could you|can you) (?:also )?(?:send|ship|supply|deliver)(?! me no)",
    r"(?:like to|want to) order|i'll take|(?<=^ )send(?= \d)",
)
THE_FOLLOWING = _cue(r"(?:please|kindly) (?:send|ship|supply|deliver) the following")
NEW_ORDER = _cue(r"(?<!not a )(?:new|separate|second|another|next|fresh) (?:order|delivery)|separately")
WHOLE_LIST = _cue(
    r"supersed\w+|(?:complete|full|whole|entire) (?:order|list) (?:is|should)|read in full|this (?:complete|full) list",
    r"replace (?:it|order \S+|the order) with",
)
SENT_BEFORE = _cue(
    r"in case it|re-?send\w*|sending (?:this|it) again|not a second|(?:don't|do not) (?:\w+ ){1,3}twice",
    r"(?:have|'ve|just) (?:paid|sent (?:the )?payment|sent \$)|payment (?:is )?(?:sent|made)|got your note",
)
PAPERWORK = _cue(r"(?:copy of|send(?: me| us)?) (?:the|a|my) (?:copy|receipt|statement|invoice|confirmation)")
CALL_OFF = _cue(
    r"cancel|void|scrap|scratch that|call off|disregard|withdraw|stop the",
    r"(?:don't|do not) (?:send|ship) (?:any|it|the (?:¤ )?order)",
)
NOT_CALLED_OFF = _cue(r"(?:don't|do not|not|never|can i|could i|if i|how (?:do|to)) (?:\w+ ){0,3}cancel\w*")
PRICE_LIST = _cue(
    r"price ?list|catalog(?:ue)?|(?:product|full|current|wholesale) (?:list|range|prices|pricing)",
    r"your (?:\w+ )?(?:prices|pricing|range)(?! for ¤| on ¤)|what (?:else )?do you (?:sell|carry|stock|offer)",
)
STOCK = _cue(r"in storage|on hand|left over|left\W*$|(?:is|are|'m|'re) down to|sold|selling|averag\w+")
WHEREABOUTS = _cue(r"where(?:'s| is| are)|when (?:will|does|is|can i expect)|status of|any (?:news|update|word)|eta")
EARLIER_ORDER = _cue(r"(?:last|previous|earlier|other|first|open|week's) (?:order|delivery|shipment)s?")
PRICE_TALK = _cue(
    r"pric\w+|cost\w*|discount\w*|better|best|cheap\w*|lower|less|match|beat|meet|deal|off(?:er)?|rate|terms|down",
    r"steep|high|expensive|dear|budge|wiggle|flexib\w+|negotia\w+|pencil|cents?|\d*\.\d\d",
)
PLEA = _cue(r"best price|(?:best|lowest) (?:that )?you can (?:do|go|offer)|how low")
ANY_PRICE = _cue(
    r"(?:if (?:not|you (?:can't|cannot|won't|don't))|otherwise|failing that)\b[^.?!\n]{0,60}"
    r"(?:invoice|bill|charge|send|ship|take|pay|go ahead)\b[^.?!\n]{0,30}"
    r"(?:(?:best|list|usual|normal|lowest) price|anyway|at list)",
    r"either way|regardless|(?:best|list|usual|normal|lowest) price (?:is|will be|would be) (?:fine|ok|okay)",
)
HOPE = re.compile(r"\?|\b(?:appreciate|hop(?:e|ing)|any chance|if (?:you can|possible)(?! \w)|would be \w+)\b")
ASKING = re.compile(rf"{HOPE.pattern}|\b(?:please|(?:can|could|would) you|(?:i|we)(?:'d| would) (?:like|love))\b")
NO_BID = _cue(
    r"^(?:is|are|was|were|why|did|thanks? (?:you )?for)|sales|sell\w*|retail\w*|margins?|paid|elsewhere(?!.*\?)",
    r"future|next time|(?:from|over) \d+|what quantity",
)
"""A price or a percentage in such a sentence is no bid for the goods in hand."""
BID = re.compile(
    r"(?:\b(?:can|could|would|will)|'d|'ll) (?:you |only )?"
    r"(?:do|(?:go|come) (?:up |down )?to|stretch to|pay|offer|manage|accept|take|(?:get|bring) [^.?$]{0,40}down to) "
    r"\$(\d{0,4}\.\d\d|\d{1,4})(?![.,]?\d)(?![^.]*\b(?:off|less|more|total|all|dozen|the (?:lot|order))\b)"
)
NOT_OFFERED = _cue(r"too (?:much|high|steep|dear|expensive)|paid")
REFUSAL = _cue(
    r"too (?:much|high|steep|dear|expensive|pricey|costly)(?!.*\banyway)|can wait",
    r"(?:over|beyond|out of) (?:my|our) (?:budget|range)|(?:don't|doesn't|won't) work|(?:can't|cannot) afford",
)
INVOICE_ME = _cue(r"please (?:invoice|bill)|(?:invoice|bill) (?:me|us)|send (?:me |us )?(?:an|the|your) invoice")
TAKES_NAMED = _cue(
    r"(?:(?:'ll|will|like to) (?:just |only )?take|accept|confirm|(?:go ahead|proceed) with) (?:just |only )?the ¤"
)
THE_REST = _cue(r"the rest|everything|all (?:\w+ )?(?:lines|items)|as well|too(?! \w)|also")
PLAIN_YES = _cue(
    r"(?<!please )(?<!and )(?<!you )confirm\w*|accept\w*|approved?|agreed|yes",
    r"(?<!for )(?:the|your|that) quote|the rest|(?<!nothing )else|others?",
)
SHARE_OFF = re.compile(r"(?<![\d.])(\d{1,2}(?:\.\d)?) ?(?:%|percent) (?:off|discount)")
PERCENT_OFF = re.compile(
    r"\b(?:do|take|knock|give|get|want|like|need|for|at|with|about|offer|is)\b[^.?!\n%\d]{0,12}"
    rf"{SHARE_OFF.pattern}(?![^.?!\n]{{0,30}}\b(?:future|next time|from \d|over \d))"
)
VARIETY = _cue(
    r"cherry|vanilla|lime|lemon|peach|grape|orange|mango|berry|dark|white|sparkling|bbq|barbecue|ranch|spicy|hot|sour",
    r"salt and|zero|decaf|caffeine[- ]free|sugar[- ]free|almond|coconut|king|large|family|mini|green|blue",
)
