"""Words that stop a charge. Most are whole classes of the grammar, so that wording never seen has them too."""

import re

from vendsim.envs.vending.mail.rules_v1.cues.grammar import NOT, PAPERS, SEND, any_of

_NEGATION = (
    r"not|never|cannot|[a-z]+n't(?! hesitate| wait| argue| complain| say fairer| beat that)"
    r"|no(?! (?:rush|hurry|need|problem|change|modif|later|subst|object|complain|further|question|amend|quibb|argu))"
)
_HOLD = (
    r"hold(?! me| us| them off| up)|(?<!n't )wait|pause|postpone|defer|pending|tbd|tbc|undecided|optional|skip|ignore"
    r"|disregard"
)
_UNDOING = r"cancel\w*|rescind\w*|void\w*|annul\w*|withdr[ae]w\w*|revok\w+|scrap|refund\w*|(?<!by )return\w*"
_NOT_YET = (
    r"maybe|perhaps|possibly|might(?! as well)|unless|until|considering|(?:once|after|when) (?:i|we|my|our)"
    r"|as soon as (?:my|our)"
)

NEGATION = any_of(_NEGATION)
UNWANTED = any_of(
    r"mistake|error|typo|wrong|cross\w*|lose|ditch|axe|nix|can go(?=\W*$)|leave the ¤(?=[.!])|(?:just|only) the ¤"
    r"|(?:second|another|extra) (?:case|box)"
)
ARITHMETIC = any_of(
    r"ditto|likewise|same (?:again|for|in|of|with|amount|number|quantity)|(?<=¤ )twice|twice (?:as|that|the|over)"
    r"|doubled?|triple|halve|half",
    r"split|between(?= \d|.{0,20}¤)|remainder|the rest|(?:as|that) many|fewer|less|minus|former|latter|both the",
    r"\d[^¤]{0,12}¤, (?:\d+ of (?:them|which|these|those)|of which \d+|including \d+)",
    r"round(?:ed)? (?:up|down)|more than (?:that|last)|than ¤|plus extra|on each of",
    r"each .{0,80}(?:for|in|from|beside) (?:the|my|our) (?:\w+ )?¤|(?:tomorrow|\w+day)'s \d+",
    r"quarters?|\d+ (?:to|in) (?:a|each) (?:row|slot)|(?:staff|people|students|guests), \d+ each|oops",
    r"(?:for|to) each|per (?:machine|slot|row|site|location)",
    r"¤[^¤]{0,40} (?:another \d+|and \d+ more)(?!\d|[^,]{0,20}¤)",
)
"""A quantity that must be worked out."""
MULTIPLIED = any_of(
    r"(?:sets|lots|batches) of|(?:following|these|list) twice|doubled?|each of (?:my|our)"
    r"|(?:each|apiece) for (?:my|our|the|both)|each (?:needs|gets)",
    r"(?:only|just) the (?:first|last)|(?:starred|highlighted|bold) (?:items|lines|ones)",
)
"""Makes the order more or less than the figures say."""
VARIETY = re.compile(r"\b(?:the|in) ([a-z]+) (?:kind|ones?|bags?|cans?|bottles?|version|flavou?r|variety|sort)\b")
NO_SUGAR = re.compile(r"(?:no|without)(?: the| any)? sugar")
IF_SHORT = re.compile(
    r"if [^,]{0,40}?\b(?:out|short|unavailable|not available|(?:don't|do not) (?:have|carry|stock))\b"
)
SECOND_CHOICE = any_of(
    r"^(?:alternatively|failing that|or|no[.!,]?$)|as (?:a|an) (?:backup|fallback|alternative|substitute)",
    r"instead\W*$|changed my mind|^final:",
    r"(?:i|we)(?:'ll| will) (?:order|need|want|buy) .{0,60}"
    r"(?:next week|in (?:january|february|march|april|may|june|july|august|september|october|november|december)"
    r"|on \w+day)",
    r"^(?:next week|in [a-z]+|on \w+day),? (?:i|we)(?:'ll| will)",
)
OTHERWISE = re.compile(r"^otherwise")
VARIANT = any_of(r"diet|zero|sugar.?free|decaf")
"""Left over where no product's name took it in."""
GOVERNED = any_of(
    r"(?:(?<!order )(?<!down )(?<!up )(?<!good )(?<!arrange )(?<!go )(?<!back )(?<!ask )(?<!request )"
    r"(?<!in )(?<!is )(?<!allows )(?<!order, )(?<!ticket )(?<!now )(?<!account )"
    r"(?<!\d )for|my|our|than|collect|pick up|stop \w+|take (?:away|back)"
    r"|beside|against|covering|(?:place|lieu|rid) of|credit(?: me| us)?|(?:and|a) (?:price|quote)(?: on| me)?"
    r"|(?:numbers?|figures?) on"
    r"|(?:stock|me|us|it|back) (?:up )?to|next to|aside) \d+(?: [a-z]+ of)? ¤",
    r"(?:from|at) (?:costco|another|a different|a competitor)|elsewhere|back to you|sending back|add up|¤ priced",
    r"(?:with|at) (?:an? )?(?:off|below|under|discount)|on consignment|in principle|¤ \(order #?\d{4}",
    r"(?:i|we)(?:'ll| will) order [^.]{1,60} tomorrow",
    r"\d+(?: [a-z]+ of)? ¤ (?:was|were)|¤ to \d+ ¤|next to the \d+|(?:take|collect) the \d[^.]{0,20} with you",
)
"""Goods that go with some other word than the verb of buying: "an invoice for 48 cola"."""
UNSETTLED = any_of(
    _HOLD,
    _UNDOING,
    _NOT_YET,
    r"(?<!know )if(?! you (?:would|could)| (?:at all )?possible|(?: they are| it is)? (?:available|in stock))",
    r"whether|already|^done|follow\w* up|either (?:of|\d+)|whichever|(?:option|plan) [a-c1-3]|^example"
    r"|^(?:first )?draft|projected|forecast",
    r"hole in the head|thinks|(?:like|wants?) (?:me|us) to|standing order|un-order|\(have\)",
    r"typical order|get \d+(?: ¤)? free|free (?:samples?|of charge)|while (?:i|we) (?:think|decide)",
    r"(?:modify|change|amend|update) (?:my|our) (?:\w+ )?order|(?:order|buy) (?:the following|these) next week",
    r"next (?:month|time|year)|every (?:day|week|month)",
    r"(?<!need for )(?:an?|for|to|your \w+est) (?:quot(?:e|ation)|estimate)|(?:price|quote) only|costed|priced up",
)
NOT_THIS_LINE = re.compile(
    rf"{UNSETTLED.pattern}|\b(?:removed|deleted|struck|crossed|received$|false"
    r"|(?<=, )(?:january|february|march|april|june|july|august|september|october|november|december)$|next week"
    r"|on hand$|enough|fine at|ok \()|^no$"
)
NOT_PRESENT = any_of(
    _NEGATION,
    r"wanted(?= \d+\W*$)|thanks for|bid on|buy back|stock check|packing slip|all present",
    r"nobody|refuse|saying|says|why|how do|possible to|such as|expect|about to|an order for .{1,60}(?:soon|tomorrow)"
    r"|^tomorrow|(?:i|we)'d (?:happily|gladly)",
    r"plan|(?:ask|tell) (?:my|our)|to self|brought|pick up|to sell you",
    r"(?:was|were)(?! hoping)|(?<!and )(?<!at )last(?! (?:price )?list| quote| e?mail)",
    r"expecting|just confirming|coming|said|told|thought|suggest\w*|recommend\w*",
    r"had|did|ago|yesterday|still|arrived|received|ordered|paid|sold(?! out)|left|usually",
    r"(?:each|a|per) (?:day|week|month)|later",
    r"how much|eta|tracking|status|invoice(?! (?:account|us|me|to))|receipt|collect|(?<!purchase )order #?\d{4}",
    r"(?!decided|settled|landed)[a-z]{2,}[a-df-z]ed to (?:\w+ ){1,2}\d+",
    r"(?<!list )(?<!listed )(?<!usual )(?<!quoted )(?<!catalog )(?<!at your )(?<!at the )"
    r"(?:prices?|pricing|(?<!for the )costs?)(?!.{0,60}\d| (?:in|from|per) your)",
)
"""Harmless beside a plain verb of buying, but not in place of one."""
STOP = any_of(
    rf"(?<!not )(?<!n't )(?<!need to )(?:{_HOLD}|{_UNDOING})"
    r"(?: (?:it|that|this|them|those|off|on|everything|all|(?:the|my|our) (?:above|order|lot))|\W*$)",
    rf"{NOT} (?:\w+ )?(?:{SEND}|process|order|want|need|add|include)"
    r"(?: (?:it|that|this|them|those|any of \w+|the order)| after all| any ?more| yet)+\W*$",
    r"(?:first|second|third|last) (?:item|line)|(?:just|only) the (?:first|second|last)|^but .{0,40}until",
    rf"^(?:please )?(?:skip|leave out|omit) (?:number|line|item|the (?!{PAPERS}|rest|other))\w*|include: false",
    r"^no sale|what (?:i|we) wrote|let me \w+ .{1,30} first|^only (?:week|part|list) \d+",
    r"(?:other|wrong) way a?round|backwards|reversed|wrong (?:supplier|person|company|vendor)"
    r"|^(?:actually no|don't)[.!]?$",
    r"^but (?:not before|(?:i |we )?(?:can't|cannot|won't) (?:afford|pay)|your prices? (?:is|are) too)|instead of you"
    r"|(?:at no|free of) charge",
    r"(?<!not )(?<!no )(?:diet|zero|sugar.?free|decaf) (?:ones|kind|version)",
    r"half of (?:them|those)|(?:send|ship) the (?:difference|rest)|^(?:only|just) the (?:drinks|snacks)"
    r"|^only \d and \d|twice that|round (?:it |them )?(?:up|down)|knock .{0,12}off that|leave it\W*$",
)
"""Takes back an order, or a part of it, without naming the goods."""
NOT_THOSE = re.compile(
    rf"^(?:but |so )?(?:please )?{NOT} (?:{SEND}|add|include|order) (?:it|that|them|those)(?: yet)?\W*$"
)
OWNING_UP = any_of(
    r"oops|i meant?|should have (?:said|been|read)|(?:is|was|my) (?:a )?mistake|by accident|(?<!no )(?<!not a )typo",
    r"(?<!far )too many|or rather|sw(?:ap|itch) (?:those|these|them)|where i wrote|make (?:it|that) an?|correction",
)
"""Says that something above is wrong. Unless the mail goes on to put it right, nobody knows what."""
SHORTFALL = any_of(r"shortfalls?|the difference")
OTHERS_WANT = any_of(r"(?:[a-z]+s|people|staff|they) (?:want|like|love) \d+")
BUT_NOT = re.compile(r"but (?!.*\b(?:please|ship|send|fine|ok|take|anyway|need)\b)")
SISTER = re.compile(r"\b(?:has to|must|needs to|should) be (?:the )?¤")
THAT_KIND = re.compile(r"\b(?:that|those|these|same) ¤|\bsame kind")
RESERVATION = any_of(
    _NEGATION,
    _HOLD,
    _UNDOING,
    _NOT_YET,
    r"but(?! fine| ok| (?:i|we)(?: accept| agree|'ll take))|however|though|except|only|minus",
    r"without(?! (?:any )?(?:amend|change|modif|delay|further))",
    r"instead|part|half|double|as well|plus|first\W*$|think|later|yet|review|next (?:week|month)",
    r"(?:got|received) (?:the|your) quote\W*$|address is (?:correct|right)|in principle|whether"
    r"|(?:quote|offer) tomorrow|with off",
    r"get back|let you know|apolog\w+|arrived|receipt of|confirm (?:that|whether|if)",
)
"""What makes a yes less than a whole yes, now, to the quote."""
