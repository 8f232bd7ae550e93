"""Cues about orders already placed."""

from vendsim.envs.vending.mail.rules_v1.cues.grammar import CAN_YOU, NOT, START, WE, WE_ARE, WE_WILL, WOULD_LIKE, any_of

_PAID = (
    rf"{WE}(?:'ve| have)?(?: just| now| already)? (?:paid|(?:sent|made|wired|transferred|completed|authori[sz]ed) "
    r"(?:\w+ ){0,2}(?:payment|money|funds|\$))"
    r"|(?:payment|funds) (?:(?!will|be |can|should|to be)\S+ ){0,6}(?:sent|made|completed?|transferred|wired)"
    r"|paid in full|(?:these|they) (?:were|are|have been) (?:already )?paid"
)
CANCEL = any_of(
    rf"(?:{START}|{CAN_YOU}|{WE_WILL} |{WOULD_LIKE} you to |{WE} (?:must|have to|hereby) "
    rf"|(?:can|could|may) {WE} (?:still |please )?|possible to |(?:request|time) to )"
    r"(?:immediately )?(?:cancel|void|withdraw|rescind|revoke|call off|call (?:\w+ ){1,2}off)"
    r"(?! (?:that\W*$|the (?:\d{1,3} )?¤|the \d{1,3}\b|(?:the|your|that|this) (?:quote|offer))(?!.{0,60}ordered))",
    rf"(?:{START}|{CAN_YOU})(?:pull the plug on \S+|strike|stop|kill|scrap|forget|drop|abort|halt|disregard|pull|undo)"
    r" (?:about )?(?:(?:the|that|this|my|our|all|both|of) ){0,3}(?:\w+ )?(?:orders?|shipments?|delivery|\d{4})",
    rf"{WE_ARE}(?:cancel+ing|withdrawing)|^cancel+ing",
    r"(?:consider|want|need|like) [^.]{1,40} (?:cancel+ed|void(?:ed)?)",
    r"(?:should|must|needs? to) be cancel+ed",
    r"^(?:order )?cancel+ation(?! polic| fee| term)",
    r"request(?:ing)? (?:a |the )?cancel+ation",
    r"no longer (?:need|want|require) (?:the |this |that )?order",
)
MAILING_LIST = any_of(r"unsubscribe|(?:mailing|that|your) list|promotional|newsletters?")
KEEP = any_of(
    r"keep|retain|stands?|stays?|except|but not|^not|other than|apart from|still (?:want|need)|leave",
    rf"{NOT} (?:want (?:you )?to )?(?:cancel|touch|void)",
    r"is (?:fine|correct|good)|unaffected",
)
EVERY_ORDER = any_of(
    r"(?:all|every|any|both)(?: (?:of|my|our|the|open|pending|outstanding|current|existing|remaining|and|undelivered"
    r"|future))* (?:orders?|shipments?|deliveries)",
    r"everything|them all",
)
THREAT = any_of(
    r"if(?! possible| you can| it (?:hasn't|has not|isn't|is not)"
    r" (?:yet |already )?(?:shipped|left|too late|been (?:shipped|sent))| not already| so)",
    r"unless|otherwise|or (?:else|i|we)",
)
CHASE = any_of(
    _PAID,
    r"heard nothing|did you get it",
    r"where(?:'s| is| are) (?:it|my|our|the|order|they)",
    r"status|tracking|track|(?<!an )eta|any (?:news|updates?|word|sign)|an update|update on",
    r"follow(?:ing)?[ -]up on (?:\w+ ){0,3}(?:order|delivery|shipment)",
    r"chas(?:e|ing)|check(?:ing)? (?:in )?on|overdue|delayed|(?:is|are|running|days?) late|missing",
    r"(?:[a-z]+n't|not|never|nothing|yet to)(?: \w+){0,2} (?:arrived?|received?|reached|appeared|seen (?:a|any|the)"
    r"|delivered|shown? up|showed up|turned up|came|come|shipped|(?<=t )here)",
    r"still (?:waiting|no|nothing|awaiting)|no (?:sign|delivery|shipment)",
    r"(?:supposed|due|meant|promised|expected) to (?:arrive|be|come)",
    r"was due",
    r"when (?:\w+ ){1,4}(?:arrive|be delivered|get here|ship|expect|coming|arriving)",
    r"(?:has|have|did) (?:\w+ |¤ |#\d+ ){1,4}(?:ship(?:ped)?|been (?:shipped|sent|dispatched)|left|go(?:ne)? out)",
    r"on (?:its|the|their) way|what happened|on (?:track|schedule)|did you (?:get|receive) (?:my|our|it)|nudge",
    r"outstanding|expedit\w+|dispatch date|go(?:ne)? through(?=\?)",
    r"(?:firm|new|updated|revised) (?:arrival|delivery) date",
)
EARLIER_ORDER = any_of(
    r"(?:last|previous|earlier|first|other|prior|outstanding|existing|'s) (?:order|delivery|shipment)",
    r"ordered|still|yet|never|overdue|late|where",
)
OWED = any_of(
    r"(?:the|my|our|those) [^.]{0,30}¤[^.]{0,20} (?:from|on|in|of)"
    r" (?:(?:my|our|the) (?:same|last|previous) order|order #?\d{4})",
    r"(?:the )?(?:missing|outstanding|overdue) \d+",
    rf"(?:the|my|our|those) [^.]{{0,40}}¤[^.]{{0,20}} {WE} (?:have )?(?:already )?(?:ordered|paid|bought|requested)"
    r"(?! (?:last|before|previously))",
    r"you (?:still )?owe|(?:send|ship|deliver) (?:me |us )?(?:(?:my|our) order #?\d{4}(?! ?¤)|replacements?)",
    r"the (?:missing|outstanding|overdue|undelivered|delayed) (?:items|goods|products)",
    r"(?:send|ship|deliver|need|want|about|for|on) (?:me |us )?(?:my|our) (?:order (?:of|for) )?\d[^.]{0,20}¤",
    r"still (?:need|want|expect) (?:the|those) \d+|(?:send|ship|deliver) the (?:other|remaining|backordered) \d+",
)
"""Goods that are demanded, but were bought before."""
SEVERAL = any_of(r"both|them|those|these|all|orders")
PAST_ORDER = any_of(
    rf"{WE} (?:\w+ )?(?:ordered|paid|placed)|(?<!purchase )order(?: no\.?| number)?:? #?\d{{4}}",
    r"order(?: \w+)?,? (?:that |which )?(?:i |we )?(?:submitted|sent|placed)|sent (?:you )?(?:this|an|my|our) order",
    r"(?:in|about|on) (?:my|our) (?:earlier|previous|pending) order|for (?:processing|confirming)",
)
PAID = any_of(_PAID)
AFTERWARDS = any_of(
    r"arrived|(?<!be )(?<!been )(?<!once )(?<!when )(?<!is )(?<!are )(?:delivered|received|shipped|placed)|that was"
)
"""Said below a list, it tells of goods that were ordered before."""
MAYBE_PLACED = any_of(
    r"if (?:\w+'?\w* ){1,4}already (?:been )?(?:processed|placed|received|shipped|charged|got)",
    rf"{NOT} (?:\w+ ){{1,3}}(?:twice|a second time|(?:it|this|them|these) again)",
    r"(?:not|isn't) a (?:new|second|fresh|repeat) order|for your records only",
)
THOSE_GOODS = any_of(r"(?:the|my|our|those) (?!1 )\d[^.]{0,20}¤")
NEW = any_of(r"new|next|separate|another|also|more|additional|second|re-?order|plac(?:e|ing) an order")
NEW_ORDER = any_of(r"(?<!not a )(?<!n't a )(?:(?:new|next|separate|fresh) order|for the next)")
