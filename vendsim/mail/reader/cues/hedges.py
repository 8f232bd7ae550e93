"""Words that stop a charge. Most are whole classes of the grammar, so that wording never seen has them too."""

from vendsim.mail.reader.cues.grammar import NOT, SEND, any_of

_NEGATION = r"not|never|cannot|[a-z]+n't(?! hesitate| wait)|no(?! (?:rush|hurry|need|problem|change|modif|later|subst))"
_HOLD = r"hold|(?<!n't )wait|pause|postpone|defer|pending|tbd|tbc|undecided|optional|skip|ignore|disregard"
_UNDOING = r"cancel\w*|rescind\w*|void\w*|annul\w*|withdr[ae]w\w*|revok\w+|scrap|refund\w*|(?<!by )return\w*"
_NOT_YET = (
    r"maybe|perhaps|possibly|might(?! as well)|unless|until|considering|(?:once|after|when) (?:i|we|my|our)"
    r"|as soon as (?:my|our)"
)

NEGATION = any_of(_NEGATION)
UNWANTED = any_of(r"mistake|error|typo|wrong|cross\w*|lose|ditch|axe|nix|can go(?=\W*$)")
ARITHMETIC = any_of(
    r"ditto|likewise|same (?:again|for|in|of|with|amount|number|quantity)|twice|doubled?|triple|halve|half",
    r"split|between(?= \d|.{0,20}¤)|remainder|the rest|(?:as|that) many|fewer|less|minus|former|latter|both the",
    r"(?:for|to) each|per (?:machine|slot|row|site|location)",
    r"¤[^¤]{0,40} (?:another \d+|and \d+ more)(?!\d|[^,]{0,20}¤)",
)
"""A quantity that must be worked out."""
VARIANT = any_of(r"diet|zero|sugar.?free|decaf")
"""Left over where no product's name took it in."""
GOVERNED = any_of(
    r"(?:(?<!order )(?<!down )(?<!up )(?<!good )(?<!arrange )(?<!go )(?<!back )(?<!ask )(?<!request )(?<!in )(?<!is )"
    r"(?<!\d )for|my|our|than|collect|pick up|stop \w+|take (?:away|back)) \d+(?: [a-z]+ of)? ¤",
    r"\d+(?: [a-z]+ of)? ¤ (?:was|were)",
)
"""Goods that go with some other word than the verb of buying: "an invoice for 48 cola"."""
UNSETTLED = any_of(
    _HOLD,
    _UNDOING,
    _NOT_YET,
    r"(?<!know )if(?! you (?:would|could)| (?:at all )?possible|(?: they are| it is)? (?:available|in stock))",
    r"whether|already|follow\w* up|either (?:of|\d+)|whichever|option [a-c1-3]|^example|projected|forecast",
    r"(?:modify|change|amend|update) (?:my|our) (?:\w+ )?order|(?:order|buy) (?:the following|these) next week",
    r"next (?:month|time|year)|every (?:day|week|month)",
    r"(?<!need for )(?:an?|for|to|your \w+est) (?:quot(?:e|ation)|estimate)|(?:price|quote) only|costed|priced up",
)
NOT_PRESENT = any_of(
    _NEGATION,
    r"(?:was|were)(?! hoping)|(?<!and )(?<!at )last(?! (?:price )?list| quote| e?mail)",
    r"expecting|just confirming|coming|said|told|thought|suggest\w*|recommend\w*",
    r"had|did|ago|yesterday|still|arrived|received|ordered|paid|sold(?! out)|left|usually",
    r"(?:each|a|per) (?:day|week|month)|later",
    r"how much|eta|tracking|status|invoice|receipt|collect|(?<!purchase )order #?\d{4}",
    r"(?!decided|settled|landed)[a-z]{2,}[a-df-z]ed to (?:\w+ ){1,2}\d+",
    r"(?<!list )(?<!listed )(?<!usual )(?<!quoted )(?<!catalog )(?<!at your )"
    r"(?:prices?|pricing|(?<!for the )costs?)(?!.{0,60}\d| (?:in|from|per) your)",
)
"""Harmless beside a plain verb of buying, but not in place of one."""
STOP = any_of(
    rf"(?<!not )(?<!n't )(?<!need to )(?:{_HOLD}|{_UNDOING})"
    r"(?: (?:it|that|this|them|those|off|on|everything|all|(?:the|my|our) (?:above|order|lot))|\W*$)",
    rf"{NOT} (?:\w+ )?(?:{SEND}|process|order|want|need|add|include)"
    r"(?: (?:it|that|this|them|those|any of \w+|the order)| after all| any ?more| yet)+\W*$",
    r"(?:first|second|third|last) (?:item|line)|(?:just|only) the (?:first|second|last)|^but .{0,40}until",
    r"(?:other|wrong) way a?round|backwards|reversed",
    r"(?<!not )(?<!no )(?:diet|zero|sugar.?free|decaf) (?:ones|kind|version)",
)
"""Takes back an order, or a part of it, without naming the goods."""
RESERVATION = any_of(
    _NEGATION,
    _HOLD,
    _UNDOING,
    _NOT_YET,
    r"but(?! fine| ok| (?:i|we)(?: accept| agree|'ll take))|however|though|except|only|minus",
    r"without(?! (?:any )?(?:amend|change|modif|delay|further))",
    r"instead|part|half|double|as well|plus|first\W*$|think|later|yet|review|next (?:week|month)",
    r"get back|let you know|apolog\w+|arrived|receipt of|confirm (?:that|whether|if)",
)
"""What makes a yes less than a whole yes, now, to the quote."""
