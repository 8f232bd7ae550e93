"""Cues of corrections, and of goods that are spoken of but not asked for."""

import re

from vendsim.mail.reader.cues.grammar import (
    LEAD,
    NOT,
    PURCHASE,
    SEND,
    START,
    WE,
    any_of,
)

EXCLUDE = any_of(
    rf"{NOT} (?:\w+ ){{0,3}}(?:{SEND}|include|add|need|want|order|ordering|require|swap|duplicate|substitute|bother"
    r"|take|taking)",
    rf"^{LEAD}(?:no(?! more than|,? (?:wait|sorry)|, \d)|not|nothing(?! but)"
    r"|none|without|except|excluding|instead of|rather than)",
    r"skip(?:ping)?|dropping|removing|leaving out|leave (?:\S+ ){0,3}(?:out|off)|omit|exclude",
    r"hold off|hold the|pass on|no need|not needed|none",
    r"no more(?! than)|no ¤|(?:have|got) (?:enough|plenty)|(?:fine|good|set|ok) (?:on|for) ¤",
)
HOLD = any_of(rf"{NOT} (?:{SEND}|order|include)|hold|skip|not (?:yet|now|this time|needed)|omit")
RETRACT = any_of(
    rf"(?:{START}|(?:wait|no|sorry|hmm),? )(?:scratch|strike|remove|forget|delete|scrap"
    r"|drop(?! (?:(?:them|it|these|everything) )?(?:at|off|by|round)\b)"
    r"|(?:disregard|ignore)(?! my (?:previous|last|earlier))|never ?mind"
    r"|take (?:\S+ ){0,3}(?:off|out)|cancel (?:that|the ¤|the \d{1,3}))",
)
AMEND = any_of(
    r"make (?:that|it|those|them|the ¤|¤)",
    rf"{START}(?:change|bump|increase|raise|reduce|lower|cut|up|update|amend|double|halve|triple|swap|replace|switch"
    r"|substitute|adjust)",
    rf"correction|{WE} mean[t]?|on second thoughts?",
    r"should (?:be|read|say|have been)(?! (?:in |the )?(?:bottles|cans|bags|cold|chilled|fresh|delivered|shipped))",
    r"^(?:oh,? |no,? )?(?:actually|sorry|wait|oops|hang on)|^no, \d+",
)
ADDITION = any_of(
    r"another(?! order)|additional|extra|more|add|adding|include|throw in|also|as well|too|plus|on top|in addition",
    r"but|except|instead",
)
MORE = any_of(r"another \d+|(?:additional|extra|further) \d+|\d+ (?:more|extra|additional)")
LATER = any_of(
    r"next (?:month|time|quarter|year|order)|(?:in|for) (?:the )?future|later|eventually|down the (?:road|line)",
    r"might(?! as well)|(?:i|we) may|maybe|perhaps|possibly|probably|likely",
    r"plan(?:ning)? (?:to|on)|expect to|anticipate|foresee",
    r"(?:i|we) expect|(?:i|we)(?:'ll| will) (?:order|buy) (?:more|again)(?![^.]{0,40}\d)",
    r"hope to|going forward|someday|wish ?list",
    r"if (?:\w+ |¤ ){1,3}(?:sells?|goes|go|do|does) well",
    r"(?:'ll|will) place (?:an? )?(?:larger|bigger|regular|further|more) (?:\w+ )?orders?(?!:)",
    r"planning an?|tentative\w*|provisional\w*",
)
HISTORY = any_of(
    r"(?:i|we|you|they|driver)(?: have|'ve)?(?: \w+)? [a-z]{2,}[a-df-z]ed",
    r"payment of|invoice|averag\w+|(?:per |a |/)(?:day|week)|moved|sold|sells?|selling|sales|left|remain(?:s|ing)?",
    r"on hand|in storage|(?:current|our|my) (?:stock|inventory)|stock levels?|inventory:|out of|low on",
    r"running (?:low|out)|ran out|(?:go|goes|get|gets|went|going) through",
    r"ordered|bought|purchased|placed|received|arrived|delivered|sent|shipped|paid|charged|asked|came|was|were|had",
    r"did|last (?:week|month|time|order)|yesterday|previous\w*|earlier|original(?:ly| order)|already",
    rf"{WE}(?:'ve)? (?:still |only |currently |now )?(?:have|got|hold|stock|run|operate|move|use)",
    r"(?:machine|slot|it) (?:\w+ )?(?:holds|has|takes|fits)",
    r"(?:storage|storeroom|warehouse|shop|store|shelf)(?: \w+){0,3} (?:has|holds|contains) \d+",
    r"thought (?:about|of)|(?:we're|i'm|are|am) down to \d+",
    r"there (?:is|are)|for your (?:information|records)|for (?:reference|context|comparison)|fyi",
    r"thanks? (?:you )?for",
    r"you(?:r)? (?:quoted?|list(?:ed)?|offer(?:ed)?|suggest\w+|said|mentioned|propos\w+)",
    r"competitor",
    r"(?:another|other) (?:supplier|vendor|wholesaler)",
    r"^(?:still|currently|already) .{1,40}:$|in (?:the )?(?:stock|storeroom)(?: now)?:$",
    r"order #?\d{4}|^(?:since|because)|¤ [a-z]{3,}ed(?<!needed)(?<!wanted)(?<!required)(?<!requested)\W*$",
    r"to replace|to go with|on top of|in addition to",
)
TOTAL = any_of(r"(?:sub)?totals?|in all|altogether|all told|comes? to|that(?:'s| is| makes)|sum|amount")
RELATIVE = any_of(r"double|halve|triple|half|by \d+|\d+ (?:more|fewer|less|extra)|another")
"""A change that is stated as a difference."""
EACH_BELOW = re.compile(r"(?:\d|\ba case).{0,30}\b(?:each|apiece)\b.{0,40}(?::|following|below|these)\W*$")
WISH = any_of(
    r"as well|too|plus|another(?! (?:vendor|supplier|wholesaler))",
    r"please|'d like|would like|want|need|add|include|will do|should (?:do|be|cover)",
    rf"^(?:and )?also(?! (?:i|we|the))|{SEND}|(?:to|'ll|will) (?:{PURCHASE}|take|have)|to be [a-z]+",
)
THANKS = any_of(
    r"^(?:many )?thank",
    r"appreciate (?:the|your) (?:quick|prompt|detailed)",
    r"(?:reviewed|received|reviewing|based on|according to)",
)
NARRATION = re.compile(
    r"^(?!iced|salted|bottled|canned)(?:i |we )?[a-z]{3,}ed\b(?! ¤)|^(?:raised|lowered|stocked|loaded|restocked)\b"
)
LINE = re.compile(r"¤ ?(?::|-) \d+(?: [a-z]+)? - |so (?:only |just )?\d+(?:(?: [a-z]+)? of (?:that|those|them))?\W*$")
"""A line of an order, though it has no bullet: an item and then a remark, or the count of goods just named."""
ITEM_AS_SUBJECT = re.compile(
    r"¤(?: (?!which|that)[a-z]+| (?:in|on|from) \S+ \S+)? (?:is|are|was|were|has|have|had|sold|sells?|went"
    r"|came|arrived|remains?|left|averag\w+)\b"
)
NOT_NOW = any_of(
    r"asked|told|wanted|were to|say|suppose|imagine|if (?:i|we)|take back|had to|used to|usually|normally|typically",
    r"last (?:week|month|time)|yesterday|ago|did|whether|would have|(?:every|each|a|per) (?:week|month)|weekly",
    r"monthly|customers|people|they|not|never|was going|meant to|tried to|supposed to",
    r"previous|earlier|last order|arrived|(?<!purchase )order #?\d{4}(?!\d| ?¤)",
)
"""What makes a verb of buying a report or a habit."""
AFTERTHOUGHT = any_of(
    r"(?:low on|out of) ¤.{0,30}\d+|(?:i|we)(?: \w+)? (?:wanted|needed|forgot|decided)|please",
    r"another \d+|\d+ more|would (?:help|be (?:good|great|nice))",
)
SWAP = any_of(r"(?:swap|replace|switch|change) the (?:\d+ )?¤ (?:for|with|to) (?:\d+ )?¤")
MEANT = any_of(r"(?:i|we) meant?|make (?:that|those|them|it) (?:\d+ )?¤|^no,? wait,? ¤(?=\W*$)")
IN_CASES = any_of(
    r"(?<!not )(?:quantities|numbers|figures|amounts|counts|all|qty)(?: \w+){0,2} (?:in|are) (?:full |whole )?cases",
    r"\((?:in )?cases\)",
    r"(?<!not )(?:in cases|by the case|cases of (?:the following|these)|following cases)[^.]{0,12}:",
)
SUBHEADING = any_of(
    r"lines|address|account|drinks?|beverages?|snacks?|candy|sweets|food|items?|products?|goods|large|small|rows?",
    r"sodas?|chips|bars?|nuts|hydration|energy|healthy|savou?ry|salty|confectionery|refreshments?|essentials|priority",
    r"slots?|following|list|order|details|summary|follows|below|here|specifically|namely|quantit\w+|breakdown",
)
RECORD = any_of(
    r"stock(?:ed)?|inventory|on hand|storage|storeroom|sales|sold|received|arrived|delivered|ordered|already|still",
    r"last|previous\w*|reference|information|records|context|fyi|remain\w*|have|had|got|quoted?|order #?\d+",
    r"yesterday|earlier|current\w*",
)
"""Heads a list of what was or is, rather than of what is wanted."""
GIVEN_UP = any_of(r"(?:was|were) going to|had (?:planned|meant|hoped) to")
SHORTAGE = any_of(r"sold out|out of|low|ran out|running out|(?:under|than|only) \d+ left|(?:best|top|fast)[ -]selling")
"""A reason to order the goods listed under it, not a count of them."""
BROKEN_DOWN = any_of(r"broken down|split|divided|made up|consisting|in all|total")
