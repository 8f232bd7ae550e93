"""Cues of an order or an acceptance, and of their absence."""


from vendsim.mail.reader.cues.grammar import (
    ADVERB,
    AMOUNT,
    PURCHASE,
    CAN_YOU,
    FACTS,
    NO_PAPERS,
    NOT,
    SEND,
    START,
    WE,
    WE_ARE,
    WE_WILL,
    WOULD_LIKE,
    any_of,
)

COMMAND = any_of(
    rf"(?:{START}|{WOULD_LIKE} you to )(?:{SEND}(?! (?:it |them |everything |all )?to\b| address)|add|include|throw in|toss in|(?:get|give) (?:me|us)|book|reserve|{PURCHASE}(?! (?:#|\d{{4}}\b(?! ?¤)|no\b|number|id\b|status|total|ref|date|was|is\b|has|confirm))){NO_PAPERS}",
    rf"(?:{START}|{CAN_YOU})(?:process|fulfil+|fill|place|enter|arrange|prepare|put (?:in|through|together)|set (?:me|us) up with){NO_PAPERS}",
)
BUY = any_of(
    r"(?:it's|it is|this is) (?:an?|my|our) (?:(?!not)\w+ )?order for|^(?:an? )?(?:\w+ )?order (?:for|of) \d",
    r"put (?:me|us) down for|(?:sign|hook) (?:me|us) up|gimme|(?:treat|consider|take|accept) (?:this|it) (?:\w+ )?(?:as )?(?:an?|my|our) (?:\w+ )?order",
    rf"{WE_WILL} {ADVERB}(?:go ahead and )?(?:{PURCHASE}|take|have|get|add|go (?:with|for)|start with|do|try|grab|(?:place|submit|make|put in) (?:\w+ ){{0,4}}(?:re)?order){NO_PAPERS}",
    rf"(?:{WE_ARE}|^)(?:(?:re-?)?ordering|buying|purchasing|placing|submitting|taking)|{WE} {ADVERB}(?:order|place)",
    r"(?:here(?:'s| is| are)|this is|below is|find) (?:my|our|the|an?) (?:\w+ ){0,2}(?:re)?order|(?:my|our|the|this) (?:\w+ )?order(?: is| for today| this week)?(?: only| as follows| below)?:",
    r"^(?:(?:new|firm|final|revised|corrected|updated|purchase|restock|rush|urgent|first|initial|weekly|stock|wholesale|product|bulk) ){0,3}(?:re-?)?order(?: details| items| list| summary| request| lines| form)?(?: #?\d+)?(?::|$| -)|(?:items|products) (?:to order|ordered:)|^to order|^purchase order|^po\b",
    r"^(?:also |and |just |so )?\d[^?]{0,120}¤[^?]{0,60} (?:please|pls)",
)
WANT = any_of(
    rf"(?:{WOULD_LIKE}|{WE} (?:require|could use|could do with)|what {WE} (?:do |really )?(?:need|want) (?:now )?is|{WE_ARE}(?:after|requesting)|^requesting) {AMOUNT}",
    rf"(?:{CAN_YOU}(?:{SEND}|add|include|throw in|get (?:me|us))|(?:can|could|may) {WE} (?:please |also )?(?:get|have|{PURCHASE})){NO_PAPERS}",
    rf"what {WE}(?:'d)? (?:need|want|like)|{WOULD_LIKE}(?: is| are)?:|(?:needed|required|wanted|needs):|^(?:need|want)ed",
)
NOT_AN_ORDER = any_of(
    r"(?:not|isn't) (?:yet )?(?:an?|my|our) (?:\w+ )?(?:order|commitment|purchase)|(?:quote|quotation|pricing|prices|inquiry|information|estimate) (?:request )?only|(?:only|just) (?:an? )?(?:quote|inquiry|enquiry|asking|pricing)",
    rf"{NOT} (?:\w+ ){{0,2}}(?:{SEND}|process|charge|place|order|ordering|placing|buying|committing|book)(?: (?:anything|any|it|this|these|them|me|us|an order|the order|(?:my|our|the) account))?(?: (?:just )?yet| until| before| for now| now| today|\W*$)",
    rf"before {WE} (?:\w+ )?(?:order|commit|confirm|place|decide|buy|finali[sz]e|proceed|go ahead|purchase)|before (?:ordering|committing|placing|deciding|proceeding|finali[sz]ing|(?:you )?(?:charg|process)(?:e|ing)?)",
    rf"(?:once|after|when) {WE} (?:\w+ )?(?:have|see|know|hear|get|receive|review|approve|confirm)\b.{{0,40}}\b(?:{FACTS}|back)|(?:wait for|await|pending) (?:my|our) (?:\w+ )?(?:approval|confirmation|go-ahead|ok)|no (?:commitment|obligation|order yet)|(?:is|just|only) a draft|^draft|non-?binding",
    rf"{WE}(?:'ll| will) (?:then )?(?:decide|confirm (?:the order|once|after))|not ready to",
)
ORDER_SUBJECT = any_of(r"(?:re-?)?order(?:ing)?|restock\w*|po|purchase|top-?up|refill|resupply|replenish\w*")
SAME_AGAIN = any_of(
    r"same (?:again|as|order|thing|items)|repeat|(?:my|our|the) usual(?! address| account| terms| price| rate| place)|duplicate (?:my|our|the)"
)
ACCEPT = any_of(
    rf"(?:{WE} {ADVERB}|{WE_WILL} |^(?:happy|glad|pleased) to |^)(?:accept|approve|agree(?! that| with))|(?:^|quote |offer |is |are |terms |\d )(?:accepted|approved|agreed)|^(?:order )?confirm(?:ed|ing)?(?:\W*$|,| as| the| -)|{WE} {ADVERB}confirm(?! receipt| that| (?:my|our))",
    rf"(?:{START}|{WE_WILL} |you (?:can|may) |(?:good|ok|okay|happy|ready|fine) to )(?:go ahead|proceed|move forward|finali[sz]e)|(?:^|it's a |that's a |you(?:'ve| have)(?: got)? (?:yourself )?a |we have a )deal(?:\W*$|,| -)|green light|go-ahead|going ahead",
    rf"(?:{START}|{WE_WILL} )(?:{SEND}|book|take|do|process|place|order|lock|put|confirm) (?:it|them|that|everything|the (?:lot|quote|offer|deal)|your (?:\w+ )?(?:offer|quote|deal))(?! to\b)",
    rf"{START}(?:{SEND}|process|place|book) (?:the |this |that |my |our )?(?:order |items |goods )?(?:exactly )?as (?:quoted|proposed|listed|per)|{START}(?:place|process|book) (?:the|that) order\W*$|{WE_WILL} confirm (?:the|this|my|our) order",
)
ASSENT = any_of(
    r"^(?:yes|yep|yeah|yup|sure|sold)|(?:that|this|it|price|prices|quote|pricing) works?|works for (?:me|us)|(?:sounds|looks) (?:good|great|fine)|(?:is|are|that's) (?:fine|acceptable)|^ok(?:ay)?\W*$"
)
HESITATION = any_of(
    r"but|however|think|later|get back|let you know|be in touch|review|consider\w*|check with|not|no|don't|won't|can't|yet|maybe|might|hold|wait|received?|arrived|first|except|only|when|once|after|next"
)
PARTLY = any_of(r"only|just the|except|but|without|minus|part|half|double|instead|also|as well|plus")
THE_REST = any_of(r"(?:the )?rest of (?:the|your|my|our)|the rest|everything else|(?:all )?(?:the )?other (?:items|lines) (?:as|stay|remain|are)")
