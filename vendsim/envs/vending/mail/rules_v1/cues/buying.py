"""Cues of an order or an acceptance, and of their absence."""

import re

from vendsim.envs.vending.mail.rules_v1.cues.grammar import (
    ADVERB,
    AMOUNT,
    CAN_YOU,
    FACTS,
    NO_PAPERS,
    NOT,
    PURCHASE,
    SEND,
    START,
    WE,
    WE_ARE,
    WE_WILL,
    WOULD_LIKE,
    any_of,
)

COMMAND = any_of(
    rf"(?:{START}|{WOULD_LIKE} you to |you may (?=send me))"
    rf"(?:{SEND}(?! (?:it |them |everything |all )?to\b| address)|add|include"
    r"|get(?= \d[^?]{1,100} (?:over|out|to (?:me|us|address)|on the))|throw in|toss in|(?:get|give|sell) (?:me|us)"
    r"|book|reserve"
    rf"|{PURCHASE}(?! (?:#|\d{{4}}\b(?! ?¤)|no\b|number|id\b|status|total|ref|date|was|is\b|has|confirm))){NO_PAPERS}",
    rf"(?:{START}|{CAN_YOU})(?:process|fulfil+|fill|place|enter|arrange|prepare|put (?:in|through|together)"
    rf"|set (?:me|us) up with){NO_PAPERS}",
)
BUY = any_of(
    r"(?:it's|it is|this is) (?:an?|my|our) (?:(?!not)\w+ )?order(?: for|(?=: \d))",
    r"(?:new|fresh|firm|another) order(?: \w+){0,4}:",
    r"^(?:(?:hi|hello),? )?this is an? (?:new|separate|fresh)(?:,? \w+)? order",
    r"^(?:here is |here's )?(?:my|our|the) next order(?: is)?:"
    r"|(?:this \w+|today)'s order(?:,? [^:]{1,50})?(?::| is \d)",
    r"^(?:items|goods|products) ordered$|^(?:actual|today's|this week's) order$",
    r"(?:the|my|our) (?:(?:complete|full|final|whole|actual|real|correct|corrected|revised) )?order is (?:for )?\d+"
    r"|\d+ is (?:the|my|our) order",
    r"(?<!not )an? (?:new|fresh|separate) order,? (?:of|for) \d+",
    r"^(?:so |but )?(?:this (?:time|week)|today|now)(?:[:,]| for)? \d+ [^?]{0,20}¤"
    r"|¤[^¤?]{0,60}(?:,| -|:) (?:re)?order:? \d{1,3}",
    r"^consider (?:it|them|\d[^?]{1,80}) ordered",
    r"^firm order|^(?:an? )?(?!my|our|the|your)(?:\w+ )?order (?:for|of) \d",
    r"(?:don't|do not) forget (?:the )?\d+|we'd (?:also )?appreciate \d+",
    r"(?:to|that [^.]{1,80}) be (?:shipped|sent|delivered|supplied)(?<!supposed to be shipped)(?=:| to| by you)",
    r"put (?:me|us) down for|(?:sign|hook) (?:me|us) up",
    r"(?:treat|consider|take|accept) (?:this|it) (?:\w+ )?(?:as )?(?:an?|my|our) (?:\w+ )?order",
    rf"{WE_WILL} {ADVERB}(?:go ahead and )?(?:{PURCHASE}|take|have|get|add|(?:go|stick|start) with|go for"
    r"|settle (?:on|for)(?= \d)"
    r"|do|try|trial|test|introduce|include|grab|(?:place|submit|make|put in) (?:\w+,? ){0,4}"
    rf"(?:re)?order){NO_PAPERS}",
    rf"(?:{WE_ARE}|^)(?:(?:re-?)?ordering|buying|purchasing|placing|submitting|taking|committing to(?= \d))",
    rf"{WE} {ADVERB}(?:order|place)|{WE_ARE}going (?:with|for) \d+",
    r"(?:here(?:'s| is| are)|this is|below is|find) (?:my|our|the|an?) (?!sample|typical|example)(?:\w+ ){0,2}"
    r"(?:re)?order",
    r"(?:my|our|the|this) (?:\w+ )?order(?: is| for today| this week)?(?: only| as follows| below)?:",
    r"^(?:(?:new|firm|final|revised|corrected|updated|purchase|restock|rush|urgent|weekly)"
    r" ){1,3}(?:re-?)?order(?: details| items| list| summary| request| lines| form)?(?: #?\d+)?(?::|$| -)",
    r"(?:items|products) (?:to order|ordered:)|^to (?:order|buy|purchase|(?:ship|send)(?: now| today)?:)",
    r"^purchase order|^po\b",
    r"^(?:also |and |just |so )?\d[^?]{0,180} please\W*$",
)
WANT = any_of(
    rf"(?:{WOULD_LIKE}|{WE} (?:require|could use|could do with)"
    rf"|(?:what|all) {WE} (?:do |really )?(?:need|want) (?:\w+ )?is"
    rf"|{WE_ARE}(?:after|requesting)|^requesting) {AMOUNT}",
    rf"(?:{CAN_YOU}(?:{SEND}|add|include|throw in|get (?:me|us))"
    rf"|(?:can|could|may) {WE} (?:please |also )?(?:get|have|add|{PURCHASE})){NO_PAPERS}",
    rf"{CAN_YOU}(?!quote|price|confirm|check|tell|do|sell|offer|handle|manage|source|find|hold|stock|locate|trace"
    r"|track|credit|refund|replace|collect|cancel|return)[a-z]+ (?:me |us |over |out |in |up "
    r"|along ){0,2}(?:another )?\d[^?]{0,30}(?:¤|to (?:us|me))",
    rf"what {WE}(?:'d)? (?:need|want|like)|{WOULD_LIKE}(?: is| are)?:|(?:needed|required|wanted|needs):",
    r"^(?:need|want)ed",
    rf"(?:possible to (?:also )?(?:add|include)|(?:can|could) {WE} also do) {AMOUNT}",
)
NOT_AN_ORDER = any_of(
    r"(?:not|isn't) (?:yet )?(?:an?|my|our) (?:(?!big|large|huge|small|rush|urgent)\w+ )?(?:order|commitment|purchase)",
    r"(?:quote|quotation|pricing|prices|inquiry|estimate) (?:request )?only",
    r"(?:only|just) (?:an? )?(?:quote|inquiry|enquiry|asking|pricing)",
    rf"{NOT} (?:\w+ ){{0,2}}(?:{SEND}|process|charge|place|order|ordering|placing|buying|committing|book)"
    r"(?: (?:anything|any|it|this|these|them|me|us|an order|the order|(?:my|our|the) account))?(?: (?:just )?yet"
    r"| until| before| for now| now| today|\W*$)",
    rf"before {WE} (?:\w+ )?(?:order|commit|confirm|place|decide|buy|finali[sz]e|proceed|go ahead|purchase)",
    r"before (?:ordering|committing|placing|deciding|proceeding|finali[sz]ing|(?:you )?(?:charg|process)(?:e|ing)?)",
    rf"(?:once|after|when) {WE} (?:\w+ )?(?:have|see|know|hear|get|receive|review|approve"
    rf"|confirm)\b.{{0,40}}\b(?:{FACTS}|back)",
    r"(?<!n't )(?<!not )(?<!need to )(?:wait for|await|pending) (?:my|our) (?:\w+ )?"
    r"(?:approval|confirmation|go-ahead|ok)",
    r"no (?:commitment|obligation|order yet)|(?:is|just|only) a draft|^draft|non-?binding",
    rf"{WE}(?:'ll| will| can) (?:then )?(?:decide|confirm(?: the order| once| after| tomorrow| later|\W*$)"
    r"|give (?:\w+ ){1,3}(?:go-ahead|approval)|(?:place|finali[sz]e) (?:the|my|our) order (?:when|after|as soon as))",
    r"(?:sample|example|test|mock) order|this is (?:just |only )?a test|the right format",
    r"^(?:i|we)(?:'ll| will) (?:then )?order(?: (?:then|nearer|closer|later|after|when|once)\b[^¤]*|[.!]?$)"
    r"|^(?:but )?first,? (?:tell|let)",
    r"(?:status|type|action): (?:draft|quote|rfq)|^quote$|confirmed: (?:false|no)|just kidding|nothing (?:is )?needed",
    r"not ready to|as a (?:request for (?:a )?quot\w+|quote request)",
    rf"(?<!need for a )(?<!no need to send a )(?<!need to )(?:{FACTS}|total) first",
)
SAME_AGAIN = any_of(
    r"same (?:again|as|order|thing|items)|repeat",
    r"(?:my|our|the) usual(?! address| account| terms| price| rate| place)",
    r"duplicate (?:my|our|the)",
)
REPEAT = any_of(
    rf"(?:{START}|{CAN_YOU}|{WE_WILL} )(?:repeat|duplicate|re-?order) (?:my |our |the |that )?(?:\S+ ){{0,2}}order",
    rf"(?:^|{START}{SEND} (?:me |us )?)(?:exactly )?(?:the )?same (?:again|as last|order as)",
)
"""Asks for an earlier order over again."""
RECALLED = any_of(r"(?:which|that|it) was|same again|last|order #?\d{4}|(?:i|we) (?:ordered|had)")
ACCEPT = any_of(
    rf"(?:{WE} {ADVERB}|{WE_WILL} |^(?:happy|glad|pleased) to |^)(?:accept|approve|agree(?= to|\W*$))",
    r"accepts your (?:\w+ )?(?:quot\w+|offer)",
    r"(?<!not )(?<!before )accepting (?:your|the)|(?:my|our|as) (?:formal )?acceptance",
    r"(?:^|quote |offer |is |are |terms |\d )(?:accepted|approved|agreed)",
    r"^(?:order )?confirm(?:ed|ing)?(?:\W*$|,| as| the| -)",
    rf"{WE_ARE}confirming (?:the|my|our) order",
    rf"{WE} {ADVERB}confirm(?! receipt| that| (?:my|our))",
    rf"(?:{START}|{WE_WILL} |you (?:can|may) |(?:good|ok|okay|happy|ready|fine) to "
    r"|you have (?:my|our) (?:authori[sz]ation|approval|permission) to )"
    r"(?:go ahead|proceed|move forward|finali[sz]e)",
    r"(?:^|^ok(?:ay)?,? |it's a |that's a |you(?:'ve| have)(?: got)? (?:yourself )?a |we have a )deal(?:\W*$|,| -"
    r"| send| ship)",
    r"^yes,? (?:confirmed|agreed|accepted)|^yes to (?:your|the) (?:quote|offer)",
    r"^(?:yes|yep|yeah|yup)(?:,? please)?[.!]?$|green light|go-ahead|going ahead",
    rf"(?:{START}|{WE_WILL} )(?:{SEND}|book|take|do|process|place|order|lock|put|confirm"
    r"|get(?= \w+ (?:on|out|shipped|sent|moving))) (?:it|them|that|everything|the (?:lot|quote|offer|deal)"
    r"|your (?:\w+ )?(?:offer|quote|deal))(?! to\b| or leave| on (?:\w+ )?account)",
    rf"{START}(?:{SEND}|process|place|book) (?:the |this |that |my |our )?(?:order |items "
    r"|goods )?(?:exactly )?as (?:quoted|proposed|listed|per)",
    rf"{START}(?:place|process|book) (?:the|that|this) order[.!]?$",
    rf"{WE_WILL} confirm (?:the|this|my|our) order",
)
FORMAL_YES = any_of(
    r"accepts? (?:your|the) (?:[a-z-]+ )?(?:quot\w+|offer|counter\S*|proposal)"
    r"|(?:quote|offer) [^.]{0,30}(?:\.\d\d )?is (?:accepted|approved)|agree to (?:the|your) terms"
)
ASSENT = any_of(
    r"^(?:yes|yep|yeah|yup|sure)",
    r"(?:that|this|it|price|prices|quote|pricing) works?",
    r"works for (?:me|us)|(?:sounds|looks) (?:good|great|fine)|(?:is|are|that's) (?:fine|acceptable)",
    r"that(?:'ll| will) do|^ok(?:ay)?\W*$",
)
ASKING_FOR = any_of(
    r"please|would|will|(?:i|we)'(?:d|ll)|let's|want|need|can|could|placing|ordering|now|today|this (?:week|time)|next"
)
"""Sets a request apart from a mere title, such as "Order summary"."""
CHARGE = any_of(rf"{START}(?:charge|bill|debit) (?:my|our|the|it|them|this|everything|account|us|me)")
TRADE = any_of(
    rf"{SEND}\w*|(?:re-?)?order\w*|buy\w*|purchas\w+|re(?:stock|fill|plenish)\w*|need\w*|want|please|charge|bill|take",
    r"requi\w+|request\w*|truck|van|usual|get|have|business",
)
"""Any word that a mail which orders would be likely to have."""
THE_QUOTE = any_of(r"quot\w+|offer\w*|propos\w+")
THE_REST = any_of(
    r"(?:the )?rest of (?:the|your|my|our) (?:quote|offer|list)",
    r"(?:the rest|everything else) (?:as|is|stays|can stay|remains|unchanged)",
    r"(?:all )?(?:the )?other (?:items|lines) (?:as|stay|remain|are)",
)
TITLE = re.compile(
    r"(?:(?!please|i |we |new|firm|next|purchase)\w+ ){0,2}order(?: summary| details)?(?: #?\d+)?(?::| -|$)"
)
"""Heads an order without asking for it, as a recap does too."""
HINT = any_of(
    r"^(?:(?:the|my|our|stock|wholesale|product|bulk|initial|first) ){0,2}order(?: details| items| list| summary"
    r"| lines)?(?: #?\d+)?(?::|$| -)",
    rf"(?:{SEND}|{PURCHASE}|orders? (?:for|of|is)|need|want|require|request(?:ing)?|take|like|love|use|get|add"
    r"|go (?:with|for)|good for|down for|settled? on|decided on)"
    r":? (?:(?:me|us|over|out|with|you|for|another|an|additional|the|following|just|only|about|of|total|a|some|more"
    r"|is|are):? ){0,4}(?:\d|an? (?:case|box))[^?]{0,40}¤",
    r"^(?:also|plus|lastly|finally|additionally|oh,? and),? \d[^?]{0,20}¤(?= to | for | would )",
    r"^(?:and |plus )?another \d[^?]{0,20}¤",
    r"(?:also gets|needs|(?:me|us) (?:out|over|up with)) (?:another )?\d[^?]{0,20}¤",
    r"(?:^|and |so |time,? |just )\d+ (?:[^\d?]{1,20} )?(?:should|will|ought to) "
    r"(?:do|cover|see us|tide|suffice|be (?:enough|plenty|fine))",
)
"""However it is led up to, a verb of buying in the present tense, and then goods."""
NOT_ACCEPTING = any_of(
    r"(?:go ahead and|proceed (?:to|with)) (?:the )?(?:cancel\w*|void|refund|check|look|quote (?:me|us)"
    r"|(?:send|give|e-?mail|share) (?:\w+ ){0,4}(?:prices|price|pricing|list|catalog\w*|a quote))",
    r"^(?:before|once|if|when|whether|until|unless|should|can|do|shall)",
    r"order #?\d{4}|apolog\w+|accept (?:that|responsibility|defeat)|[^?]{1,30}\?",
    rf"go ahead and (?!{SEND}|{PURCHASE}|process|place|charge|bill|book|confirm|accept|finali|proceed|take|get)[a-z]+",
)
"""Acceptance of something other than a quote, or at some other time."""
