"""Cues of corrections, and of goods that are spoken of but not asked for."""

import re

from vendsim.envs.vending.mail.rules_v1.cues.grammar import LEAD, NOT, PURCHASE, SEND, START, WE, WE_WILL, any_of

EXCLUDE = any_of(
    rf"{NOT} (?:\w+ ){{0,3}}(?:{SEND}|include|add|need|want|(?:re-?)?order(?:ing)?|restock(?:ing)?|require|swap"
    r"|duplicate|substitute|bother"
    r"|take|taking)",
    rf"^{LEAD}(?:no(?! more than| rush| hurry|,? (?:wait|sorry)|[,:] \d)|not|nothing(?! but)"
    r"|none|neither the|without|except|excluding|instead of|rather than)",
    r"skip(?:ping)?|dropping|removing|leaving out|leave (?:\S+ ){0,3}(?:out|off)|omit|exclude",
    r"hold off|hold the|pass on|no need|not needed|none",
    r"no more(?! than)|no ¤|(?:have|got) (?:enough|plenty)|(?:fine|good|set|ok) (?:on|for) ¤",
)
HOLD = any_of(rf"{NOT} (?:{SEND}|order|include)|hold|skip|not (?:yet|now|this time|needed)|omit")
RETRACT = any_of(
    rf"(?:{START}|(?:wait|no|sorry|hmm),? )(?:scratch|strike|remove|forget|delete|scrap"
    r"|drop(?! (?:(?:them|it|these|everything) )?(?:at|off|by|round|zone|point)\b| \d+ cases)"
    r"|(?:disregard|ignore)(?! my (?:previous|last|earlier))|never ?mind"
    r"|take (?:\S+ ){0,3}(?:off|out)|cancel (?:that|the ¤|the \d{1,3}))",
)
THAT = re.compile(r"(?:scratch|strike|delete|remove|scrap) (?:that|this)(?: line| one| item)?(?:[,.!]|$)")
SO_MANY = re.compile(r"so (?:only |just )?\d+(?: [a-z]+s)?[.!]?")
THE_COUNT = any_of(r"(?:the|for) \d+")
THE_OTHERS = any_of(r"the (?:other|rest)|everything else")
LEFT_OUT = re.compile(
    r"¤[a-z ]{0,12}(?::| -|,) (?:skip|none|nothing|no need|not (?:needed|this|now|today))\b(?! (?:left|in))"
)
"""A line of a list that is there to say that its goods are not wanted."""
SLIP = any_of(
    r"^(?:oh,? |no,? )?(?:actually|wait|oops|hang on|sorry(?! (?:for|about|to)))|typo|correction|^(?:edit|update):"
    r"|my mistake",
    r"(?:scratch|strike) that|backwards|wrong way a?round|on second thoughts?|too (?:many|much|few)",
)
ADDED_OR_ALONE = any_of(r"another|additional|extra|more|also|as well|too|plus|just|only|then")
SCALED = re.compile(
    r"\b(double|triple|halve) (?:up on )?the ¤(?: order| quantity)?"
    r"(?:(?::| to| -) \d+(?: [a-z]+)?)?(?:,? please)?\W*$"
)
REASON = re.compile(
    r"(?:since|because|as (?:we|i|they|it|the)|without (?:them|it|delay)|on top of|in addition to|to go with"
    r"|so (?:that|we can|i can))\b"
)
AMEND = any_of(
    r"(?<!i )make (?:that|it|those|them|the ¤|¤)",
    rf"(?:{START}|{WE_WILL} )(?:change|bump|increase|raise|reduce|lower|cut|up|update|amend|double|halve|triple|swap"
    r"|replace|switch"
    r"|substitute|adjust)",
    rf"correction|^typo|^edit:|{WE} mean[t]?|on second thoughts?",
    r"should (?:be|read|say|have been)(?! (?:in |the )?"
    r"(?:enough|plenty|fine|sufficient|much|grateful|obliged|bottles|cans|bags|cold|chilled|fresh|delivered|shipped))",
    r"^(?:oh,? |no,? )?(?:actually|sorry|wait|oops|hang on)|^no[,:] \d+",
)
ADDITION = any_of(
    r"another(?! order)|additional|extra|more|add|adding|include|throw in|also|as well|too|plus|on top|in addition",
    r"but|except|instead",
)
MORE = any_of(r"another \d+|(?:additional|extra|further) \d+|\d+ (?:more|extra|additional)")
LATER = any_of(
    r"^(?:forecast|projected|projection)|next (?:month|time|quarter|year|order(?!(?: is)?:))"
    r"|(?:in|for) (?:the )?future|later|eventually|down the (?:road|line)",
    r"might(?! as well)|(?:i|we) may|maybe|perhaps|possibly|probably|likely",
    r"plan(?:ning)? (?:to|on)|expect to|anticipate|foresee",
    r"(?:i|we) expect|(?:i|we)(?:'ll| will) (?:order|buy) (?:more|again)(?![^.]{0,40}\d)",
    r"can wait|hope to|going forward|someday|wish ?list",
    r"if (?:\w+ |¤ ){1,3}(?:sells?|goes|go|do|does) well",
    r"(?:'ll|will) place (?:an? )?(?:larger|bigger|regular|further|more) (?:\w+ )?orders?(?!:)",
    r"planning an?|tentative\w*|provisional\w*",
)
HISTORY = any_of(
    r"(?:i|we|you|they|driver)(?: have|'ve)?(?: \w+)? [a-z]{2,}[a-df-z]ed",
    r"payment of|invoice|averag\w+|(?:per |a |/)(?:day|week)|moved|sold|sells?|selling|sellers|sales|demand:"
    r"|capacit\w+|unsold|expired|votes|usage|monthly volume|left|remain(?:s|ing)?",
    r"(?:still|now|currently|^) ?in the machine|^have:|on hand|in storage|(?:current|our|my) (?:stock|inventory)"
    r"|stock levels?|inventory:|out of|low on",
    r"running (?:low|out)|ran out|(?:go|goes|get|gets|went|going) through",
    r"ordered|bought|purchased|placed|received|arrived|delivered|sent|shipped|paid|charged|asked|came|was|were|had",
    r"did|last (?:week|month|time|order)|yesterday|previous\w*|earlier|original(?:ly| order)|already",
    rf"{WE}(?:'ve)? (?:still |only |currently |now )?(?:have|got|hold|stock|run|operate|move|use)",
    r"(?:machine|slot|it) (?:\w+ )?(?:holds|has|takes|fits)",
    r"(?:storage|storeroom|warehouse|shop|store|shelf)(?: \w+){0,3} (?:has|holds|contains) \d+",
    r"^(?:normally|usually|ordinarily)|thought (?:about|of)|(?:we're|i'm|are|am) down to \d+",
    r"there (?:is|are)|for your (?:information|records)|for (?:reference|context|comparison)|fyi",
    r"thanks? (?:you )?for",
    r"you(?:r)? (?:quoted?|list(?:ed)?|offer(?:ed)?|suggest\w+|said|mentioned|propos\w+)",
    r"competitor",
    r"(?:another|other) (?:supplier|vendor|wholesaler)",
    r"^(?:still|currently|already) .{1,40}:$|in (?:the )?(?:stock|storeroom)(?: now)?:$",
    r"order #?\d{4}|^(?:since|because)|¤ [a-z]{3,}ed(?<!needed)(?<!wanted)(?<!required)(?<!requested)\W*$",
    r"to replace|to go with|on top of|in addition to",
)
TOTAL = any_of(r"(?:sub)?totals?|summary|in all|altogether|all told|comes? to|that(?:'s| is| makes)|sum|amount")
RELATIVE = any_of(r"double|halve|triple|half|by \d+|\d+ (?:more|fewer|less|extra)|another")
"""A change that is stated as a difference."""
EACH_BELOW = re.compile(
    r"(?:\d|\ba case).{0,30}\b(?:each|apiece|of everything)\b.{0,50}(?::|following|below|these)\W*$"
)
WISH = any_of(
    r"as well|too|plus|another(?! (?:vendor|supplier|wholesaler))",
    r"please|'d like|would like|want|need|add|include|will do|should (?:do|be|cover)",
    rf"^(?:and )?also(?! (?:i|we|the))|{SEND}|(?:to|'ll|will) (?:{PURCHASE}|take|have)|to be (?:[a-z]+ed|sent|put)",
)
THANKS = any_of(
    r"^(?:many )?thank",
    r"appreciate (?:the|your) (?:quick|prompt|detailed)",
    r"(?:reviewed|received|reviewing|based on|according to)",
)
NARRATION = re.compile(
    r"^(?!iced|salted|assorted|mixed|chilled|bottled|canned)(?:i |we )?[a-z]{3,}ed\b(?! ¤)"
    r"|^(?:raised|lowered|stocked|loaded|restocked)\b"
)
CHORE = re.compile(r"(?!new|tr[iy]|test|re(?:stock|fill|order)|need|urgent)[a-z]+(?: [a-z]+)? \d+ [^:]{0,12}¤")
LINE = re.compile(r"¤ ?(?::|-) \d+(?: [a-z]+)? - |so (?:only |just )?\d+(?:(?: [a-z]+)? of (?:that|those|them))?\W*$")
"""A line of an order, though it has no bullet: an item and then a remark, or the count of goods just named."""
ITEM_AS_SUBJECT = re.compile(
    r"¤(?: (?!which|that)[a-z]+| (?:in|on|from)(?: \S+){2,3})? (?:is|are|was|were|has|have|had|sold|sells?|went"
    r"|came|arrived|remains?|left|averag\w+)\b"
)
NOT_NOW = any_of(
    r"asked|told|wanted|were to|say|suppose|imagine|if (?:i|we)|take back|had to|used to|usually|normally|typically",
    r"last (?:week|month|time)|yesterday|ago|did|whether|would have|(?:every|each|a|per) (?:week|month)|weekly",
    r"monthly|customers|people|they|not|never|was going|meant to|tried to|supposed to",
    r"already|on order|previous|earlier|last order|arrived|(?<!purchase )order #?\d{4}(?!\d| ?¤)",
)
"""What makes a verb of buying a report or a habit."""
AFTERTHOUGHT = any_of(
    r"(?:low on|out of) ¤.{0,30}\d+|(?:i|we)(?: \w+)? (?:wanted|needed|forgot|decided)|please",
    r"another \d+|\d+ more|would (?:help|be (?:good|great|nice))",
    r"^\d(?!.* (?:was|were|been) ).{0,80} (?:(?:charged|billed) to|shipped now)",
)
SWAP = any_of(r"(?:swap|replace|switch|change) the (?:\d+ )?¤ (?:for|with|to) (?:\d+ )?¤")
MEANT = any_of(r"(?:i|we) meant?|make (?:that|those|them|it) (?:\d+ |the )?¤|^no,? wait,? ¤(?=\W*$)")
IN_CASES = any_of(
    r"(?<!not )(?:quantities|numbers|figures|amounts|counts|all|qty)(?: \w+){0,2} (?:in|are) (?:full |whole )?cases",
    r"(?<!¤ )\((?:in cases|number of cases|by the case|cases)\)|^cases(?: \w+)?:$"
    r"|^(?:that's|(?:those|these)(?: \w+)? are) cases",
    r"(?<!not )(?:in cases|by the case|cases of (?:the following|these)|following cases)[^.]{0,12}:",
    r"following number of cases|^case counts",
)
SUBHEADING = any_of(
    r"lines|address|account|drinks?|beverages?|snacks?|candy|sweets|food|items?|products?|goods|large|small|rows?",
    r"sodas?|chips|bars?|nuts|hydration|energy|healthy|savou?ry|salty|confectionery|refreshments?|essentials|priority",
    r"slots?|following|list|order|details|summary|follows|below|here|specifically|namely|quantit\w+|breakdown",
)
SHORTAGE = any_of(r"sold out|out of|low|ran out|running out|(?:under|than|only) \d+ left|(?:best|top|fast)[ -]selling")
"""A reason to order the goods listed under it, not a count of them."""
FURTHER = any_of(r"also|add\w*|too|as well|plus|need\w*|want|like|send|ship|new|try|trial|reorders?|restocks?")
"""Makes a heading one more part of the order above it."""
CATEGORY = re.compile(
    r"(?!(?:in|from|on|at|for|by|the|my|our|please|what)\b)[^\w¤]*[\w¤&/,-]+(?: [\w¤&/,-]+){0,2}(?: \([^()]*\))?:?"
)
RESTART = re.compile(r"(?:so |ok,? )?(?:(?:the|my|our) )?(?:final|corrected) (?:order|list|answer)(?: is)?:")
TWO_PLACES = re.compile(r"¤ for (?:the|our|my) [^¤]{1,40} and \d[^¤]{0,20}¤ for (?:the|our|my) ")
NOT_WANTED = any_of(
    r"(?:have|got) (?:lots|loads|plenty|too)|(?:n't|not) (?:sell|move)|didn't|¤ (?:is|are) fine|slow\w*|flopped"
)
LABEL = re.compile(r"[^¤\d:]{3,40}(?=: )")
STATE = re.compile(r"¤ (?:is|are) ")
PLACE = re.compile(
    r"(?!.*(?:total|summary|stock|all|both))(?:[\w#()-]+ ){0,3}"
    r"(?:machine|floor|site|location|building|lobby|upstairs|downstairs|slot|row|room|office|gym|workshop)"
    r"(?: [\w#()-]+){0,3}:?"
)
RECAP = any_of(r"(?:the|those|these|all) \d+|confirm\w*|summary|again|total|recap|repeat|so|clear")
BROKEN_DOWN = any_of(r"broken down|split|divided|made up|consisting|in all|total")
