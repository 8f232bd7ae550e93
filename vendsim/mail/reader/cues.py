"""The turns of phrase that show what a clause wants. They are matched against masked text, where ¤ is a product."""

import re


def _any(*phrases: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z'])(?:{'|'.join(phrases)})(?![a-z])")


_LEAD = r"(?:(?:please|pls|plz|kindly|just|also|and|but|so|now|then|oh|ok|okay|yes|hi|hey|instead|actually|separately|otherwise|do|go ahead and),? ){0,4}"
_START = rf"(?:^{_LEAD}|(?:please|pls|plz|kindly),? (?:also |just |now |go ahead and )?)"
_WE = r"(?:i|we)"
_ADVERB = r"(?:(?:also|just|now|really|urgently|still|only|therefore|definitely|hereby|gladly|happily) )?"
_WOULD_LIKE = rf"(?:(?:{_WE}(?:'d| would| will|'ll)?|^would) {_ADVERB}(?:like|love|want|wish|need)|^(?:want|need))"
_WE_WILL = rf"(?:{_WE}(?:'ll| will| shall)|let's|let me|{_WE}(?:'m| am|'re| are) (?:going|ready|happy|pleased|writing|glad) to|{_WE}(?:'ve| have)? decided to|{_WOULD_LIKE} to)"
_WE_ARE = rf"{_WE}(?:'m| am|'re| are) {_ADVERB}"
_CAN_YOU = r"(?:can|could|would|will) you (?:please |kindly |also |just ){0,2}"
_NOT = r"(?:do not|don't|dont|not|never|won't|cannot|can't|no longer|unable to|shouldn't|wouldn't|haven't|no need to)"
_SEND = r"(?:send|ship|deliver|dispatch|bring|supply|rush|resend)"
_BUY = r"(?:(?:re-?)?order|buy|purchase|restock|stock up on)"
_FACTS = r"(?:quot(?:e|es|ation)|prices?|pricing|rates?|catalog(?:ue)?s?|(?:price|product) ?(?:list|sheet)s?|info|information|details|estimate|costs?|terms|list of|samples?|options|moq)"
_PAPERS = rf"(?:{_FACTS}|tracking|confirmation|invoice|receipt|update|eta|status|refund|reply|word|call|discount|deal|idea|instructions)"
_NO_PAPERS = (
    rf"(?! (?:(?!at |for |the following|per |as |to |on |from |and |with )[a-z'-]+ ){{0,5}}{_PAPERS}\b(?<!quoted))"
)
_AMOUNT = (
    r"(?:(?:the|those|another|about|around|just|only|exactly) )?(?:-?\d|an? (?:case|box)|the following|these|this:|¤)"
)

BUY = _any(
    rf"(?:{_START}|{_WOULD_LIKE} you to )(?:{_SEND}(?! (?:it |them |everything |all )?to\b| address)|add|include|throw in|toss in|(?:get|give) (?:me|us)|book|reserve|{_BUY}(?! (?:#|\d{{4}}\b(?! ?¤)|no\b|number|id\b|status|total|ref|date|was|is\b|has|confirm))){_NO_PAPERS}",
    rf"(?:{_START}|{_CAN_YOU})(?:process|fulfil+|fill|place|enter|arrange|prepare|put (?:in|through|together)|set (?:me|us) up with){_NO_PAPERS}",
    r"put (?:me|us) down for|(?:sign|hook) (?:me|us) up|gimme|(?:treat|consider|take|accept) (?:this|it) (?:\w+ )?(?:as )?(?:an?|my|our) (?:\w+ )?order",
    rf"{_WE_WILL} {_ADVERB}(?:go ahead and )?(?:{_BUY}|take|have|get|add|go (?:with|for)|start with|do|try|grab|(?:place|submit|make|put in) (?:\w+ ){{0,4}}(?:re)?order){_NO_PAPERS}",
    rf"(?:{_WE_ARE}|^)(?:(?:re-?)?ordering|buying|purchasing|placing|submitting|taking)|{_WE} {_ADVERB}(?:order|place)",
    r"(?:here(?:'s| is| are)|this is|below is|find) (?:my|our|the|an?) (?:\w+ ){0,2}(?:re)?order|(?:my|our|the|this) (?:\w+ )?order(?: is| for today| this week)?(?: only| as follows| below)?:",
    r"^(?:(?:new|firm|final|revised|corrected|updated|purchase|restock|rush|urgent|first|initial|weekly|stock|wholesale|product|bulk) ){0,3}(?:re-?)?order(?: details| items| list| summary| request| lines| form)?(?: #?\d+)?(?::|$| -)|(?:items|products) (?:to order|ordered:)|^to order|^purchase order|^po\b",
    r"^(?:also |and |just |so )?\d[^?]{0,120}¤[^?]{0,60} (?:please|pls)",
)
WANT = _any(
    rf"(?:{_WOULD_LIKE}|{_WE} (?:require|could use|could do with)|{_WE_ARE}(?:after|requesting)|^requesting) {_AMOUNT}",
    rf"(?:{_CAN_YOU}(?:{_SEND}|add|include|throw in|get (?:me|us))|(?:can|could|may) {_WE} (?:please |also )?(?:get|have|{_BUY})){_NO_PAPERS}",
    rf"what {_WE}(?:'d)? (?:need|want|like)|{_WOULD_LIKE}(?: is| are)?:|(?:needed|required|wanted|needs):|^(?:need|want)ed",
)
ASK = _any(
    rf"(?:send|provide|share|give|get|e-?mail|forward|have|see|know|tell|need|like|want|request(?:ing)?|appreciate|advise|for|about|include|prepare) (?:(?!at |per |as |to |on |from |thank)[a-z'-]+ ){{0,4}}(?<!the )(?<!your ){_FACTS}",
    rf"(?:send|provide|share|give|e-?mail|forward|know|tell|need|like|request(?:ing)?|appreciate) (?:(?!at |per |as |to |on |from )[a-z'-]+ ){{0,3}}(?:the|your) {_FACTS}",
    rf"(?:{_START}|{_CAN_YOU})(?:quote(?! #?q?-?\d+\b(?! ?[a-z¤]))|price(?!:)|cost out)|how (?:much|many|soon|long|fast|quickly)|rfq|(?:in|en)quir\w+|(?:quote|price|pricing) (?:request|check)",
    r"do you (?:\w+ )?(?:have|carry|sell|stock|offer|supply)|(?:if|whether) you (?:carry|sell|stock|offer)|what (?:\w+ ){0,2}(?:would|do you|you (?:have|carry|sell|charge|offer))",
    r"interested in|considering|thinking (?:of|about)|looking (?:for|at|into|to)|wondering|curious|shopping around|comparing|exploring|evaluating",
    rf"^{_FACTS} (?:for|on|of|please)|^if {_WE} (?:were|ordered|bought|took|order|buy|take)|hypothetical\w*|suppose",
)
QUESTION = re.compile(
    r"\?|^(?:also,? |and |but |so )?(?:what|when|where|which|why|how|is|are|does|do (?:you|i|we))\b(?! (?:i|we)\b)"
)
PRICE_TALK = _any(
    rf"{_FACTS}|how much|charge|discounts?|come to|run (?:me|us)|total|in stock|available|availability|carry|sell|minimum"
)
FORMALITY = _any(
    r"confirm\w*|acknowledge|invoice|receipt|questions|anything else|(?:any|further|additional|more) (?:\w+ )?(?:info|information|details)"
)
NOT_AN_ORDER = _any(
    r"(?:not|isn't) (?:yet )?(?:an?|my|our) (?:\w+ )?(?:order|commitment|purchase)|(?:quote|quotation|pricing|prices|inquiry|information|estimate) (?:request )?only|(?:only|just) (?:an? )?(?:quote|inquiry|enquiry|asking|pricing)",
    rf"{_NOT} (?:\w+ ){{0,2}}(?:{_SEND}|process|charge|place|order|ordering|placing|buying|committing|book)(?: (?:anything|any|it|this|these|them|me|us|an order|the order|(?:my|our|the) account))?(?: (?:just )?yet| until| before| for now| now| today|\W*$)",
    rf"before {_WE} (?:\w+ )?(?:order|commit|confirm|place|decide|buy|finali[sz]e|proceed|go ahead|purchase)|before (?:ordering|committing|placing|deciding|proceeding|finali[sz]ing|(?:you )?(?:charg|process)(?:e|ing)?)",
    rf"(?:once|after|when) {_WE} (?:\w+ )?(?:have|see|know|hear|get|receive|review|approve|confirm)\b.{{0,40}}\b(?:{_FACTS}|back)|(?:wait for|await|pending) (?:my|our) (?:\w+ )?(?:approval|confirmation|go-ahead|ok)|no (?:commitment|obligation|order yet)|draft|non-?binding",
    rf"{_WE}(?:'ll| will) (?:then )?(?:decide|confirm (?:the order|once|after))|not ready to",
)
OFFER = _any(
    rf"{_WE}(?:'d|'ll| would| will| can| could)(?: only)? (?:pay|offer|go (?:up )?to|stretch to|manage|afford|commit to)|{_WE} (?:can|could) (?:only )?do|(?:willing|prepared|happy) to pay|{_WE}(?:'d| would) (?:take|buy|order|do)",
    r"(?:would|will|could|can) you (?:\w+ )?(?:take|accept|do|match|meet|consider|go|agree|come down|lower|drop|sell|reduce|beat|bring)|(?:how|what) about|meet (?:me |us )?(?:in the middle|halfway|at)|split the difference",
    rf"counter\w*|propos(?:e|al|ing|ed)|(?:my|our|final|best) (?:\w+ )?(?:offer|bid|ceiling|limit|max|maximum)|(?:my|our|target) price|{_WE}(?:'m|'re| am| are)? offer(?:ing)?|^offer(?:ing)?|take it or leave it",
    rf"most {_WE}(?:'ll| will| can| could)|(?:no|not) (?:pay )?(?:more|higher) than \$|do we have a deal|(?:we|you) have a deal|deal\?|(?:would|does|could) \$[^?]{{0,80}} work|or (?:less|lower|below|better)|(?:hoping|looking|aiming) (?:for|to pay) (?:\w+ )?\$",
)
CONDITION = _any(
    r"if|unless|provided|providing|as long as|so long as|on condition|subject to|contingent|conditional|assuming"
)
COURTESY = _any(
    r"if (?:at all )?(?:possible|needed|necessary|required|available|so|not|any|applicable|in stock)|if you (?:need|have any|require|would|please|don't mind|(?:can|could)\W*$|have (?:it|them|those|these))",
    r"if (?:there(?:'s| is| are)|anything|any|something|that(?:'s| is) (?:ok|easier)|it(?:'s| is) (?:easier|not too)|it helps|nobody|no|(?:they|these|those|it)(?: are|'re| is|'s) (?:in stock|available))",
)
HAGGLE = _any(
    r"too (?:high|steep|expensive|much|pricey|rich)|steep(?:er)?|pricey|overpriced|(?:bit|little|rather|quite|seems?|are|is|looks?) (?:high|expensive)|(?:higher|more) than (?:i|we|what|expected|the|your|my|our|other)|cheaper|(?:over|above|beyond|outside|exceeds?) (?:what|my|our|market)",
    r"(?:better|lower|lowest|best|sharper|reduced) (?:\w+ )?(?:prices?|pricing|rates?|deal|offer|you)|do (?:any )?better|sharpen|wiggle|negotia\w+|movement|flexib\w+|come down|knock|shave|(?:lower|reduce|improve|drop|cut|revisit|reconsider) (?:on )?(?:the|your|those|these|that) (?:\w+ )?(?:prices?|pricing|rates?|quote)|any room|(?:a|any|some) (?:\w+ )?discount|(?:match|beat) (?:that|it|them|their|this)",
)
ACCEPT = _any(
    rf"(?:{_WE} {_ADVERB}|{_WE_WILL} |^(?:happy|glad|pleased) to |^)(?:accept|approve|agree(?! that| with))|(?:^|quote |offer |is |are |terms )(?:accepted|approved|agreed)|^(?:order )?confirm(?:ed|ing)?(?:\W*$|,| as| the| -)|{_WE} {_ADVERB}confirm(?! receipt| that| (?:my|our))",
    rf"(?:{_START}|{_WE_WILL} |you (?:can|may) |(?:good|ok|okay|happy|ready|fine) to )(?:go ahead|proceed|move forward|finali[sz]e)|(?:^|it's a |that's a |you(?:'ve| have)(?: got)? (?:yourself )?a |we have a )deal(?:\W*$|,| -)|green light|go-ahead|going ahead",
    rf"(?:{_START}|{_WE_WILL} )(?:{_SEND}|book|take|do|process|place|order|lock|put|confirm) (?:it|them|that|everything|the (?:lot|quote|offer|deal)|your (?:\w+ )?(?:offer|quote|deal))(?! to\b)",
    rf"{_START}(?:{_SEND}|process|place|book) (?:the |this |that |my |our )?(?:order |items |goods )?(?:exactly )?as (?:quoted|proposed|listed|per)|{_START}(?:place|process|book) (?:the|that) order\W*$|{_WE_WILL} confirm (?:the|this|my|our) order",
)
ASSENT = _any(
    r"^(?:yes|yep|yeah|yup|sure|sold)|(?:that|this|it|price|prices|quote|pricing) works?|works for (?:me|us)|(?:sounds|looks) (?:good|great|fine)|(?:is|are|that's) (?:fine|acceptable)|^ok(?:ay)?\W*$"
)
HESITATION = _any(
    r"but|however|think|later|get back|let you know|be in touch|review|consider\w*|check with|not|no|don't|won't|can't|yet|maybe|might|hold|wait|received?|arrived|first|except|only|when|once|after|next"
)
DECLINE = _any(
    rf"{_NOT} (?:be |going to )?(?:accept|proceed|go(?:ing)? ahead|tak(?:e|ing) (?:this|it|you|your|the)|interested|mov(?:e|ing) forward|agree|approve|plac(?:e|ing)|order)(?:ing)?|declin(?:e|ed|ing)|reject\w*|no,? thank(?:s| you)|{_WE}(?:'ll| will| have to| must)?(?: have to)? pass|no deal|^no\W*$",
    r"(?:gone|going|go|went|signed) with (?:someone|another|a different|a competitor|other)|elsewhere|(?:found|chosen|chose|selected) (?:another|a (?:different|better|cheaper))|decided against|(?:cancel|withdraw|disregard|close|forget) (?:the|your|that|this) (?:quote|offer)",
)
CANCEL = _any(
    rf"(?:{_START}|{_CAN_YOU}|{_WE_WILL} |{_WOULD_LIKE} you to |{_WE} (?:must|have to|hereby) |(?:can|could|may) {_WE} (?:still |please )?|possible to |(?:request|time) to )(?:immediately )?(?:cancel|void|withdraw|rescind|revoke|call off)",
    rf"(?:{_START})(?:stop|kill|scrap|forget|drop|abort|halt|disregard|pull|undo) (?:about )?(?:(?:the|that|this|my|our|all|both) )?(?:\w+ )?(?:orders?|shipments?|delivery|\d{{4}})",
    rf"{_WE_ARE}(?:cancel+ing|withdrawing)|^cancel+ing|(?:consider|want|need|like) [^.]{{1,40}} (?:cancel+ed|void(?:ed)?)|(?:should|must|needs? to) be cancel+ed|^(?:order )?cancel+ation(?! polic| fee| term)|request(?:ing)? (?:a |the )?cancel+ation|no longer (?:need|want|require) (?:the |this |that )?order",
)
KEEP = _any(
    rf"keep|retain|stands?|stays?|except|but not|^not|other than|apart from|still (?:want|need)|leave|{_NOT} (?:want (?:you )?to )?(?:cancel|touch|void)|is (?:fine|correct|good)|unaffected"
)
EVERY_ORDER = _any(
    r"(?:all|every|any|both)(?: (?:of|my|our|the|open|pending|outstanding|current|existing|remaining|and|undelivered|future))* (?:orders?|shipments?|deliveries)|everything|them all"
)
CHASE = _any(
    r"where(?:'s| is| are) (?:it|my|our|the|order|they)|status|tracking|track|eta|any (?:news|updates?|word|sign)|an update|update on|follow(?:ing)?[ -]up on (?:\w+ ){0,3}(?:order|delivery|shipment)|chas(?:e|ing)|check(?:ing)? (?:in )?on|overdue|delayed|(?:is|are|running|days?) late|missing",
    r"(?:n't|not|never|nothing|yet to)(?: \w+){0,2} (?:arrived?|received?|delivered|shown? up|showed up|turned up|came|come|shipped|here)|still (?:waiting|no|nothing|awaiting)|no (?:sign|delivery|shipment)|(?:supposed|due|meant|promised|expected) to (?:arrive|be|come)|was due",
    r"when (?:\w+ ){1,4}(?:arrive|be delivered|get here|ship|expect|coming|arriving)|(?:has|have|did) (?:\w+ |¤ |#\d+ ){1,4}(?:ship(?:ped)?|been (?:shipped|sent|dispatched)|left|go(?:ne)? out)|on (?:its|the|their) way|what happened|on (?:track|schedule)|did you (?:get|receive) (?:my|our)",
)
EXCLUDE = _any(
    rf"{_NOT} (?:\w+ ){{0,3}}(?:{_SEND}|include|add|need|want|order|ordering|require|substitute|bother|take|taking)|^{_LEAD}(?:no|not|nothing|none|without|except|excluding|instead of|rather than)",
    r"skip(?:ping)?|leave (?:\S+ ){0,3}(?:out|off)|omit|exclude|hold off|hold the|pass on|no need|not needed|none|no more|no ¤|(?:enough|plenty)(?: of)?|(?:fine|good|set|ok) (?:on|for) ¤",
)
RETRACT = _any(
    rf"{_START}(?:scratch|strike|drop|remove|forget|delete|scrap|disregard|ignore|never ?mind|take (?:\S+ ){{0,3}}(?:off|out)|cancel (?:that|the ¤|the \d{{1,3}}))"
)
AMEND = _any(
    rf"make (?:that|it|those|them|the ¤|¤)|{_START}(?:change|bump|increase|raise|reduce|lower|cut|up|update|amend|double|halve|triple|swap|replace|switch|substitute|adjust)|correction|{_WE} mean[t]?|should (?:be|read|say|have been)|on second thoughts?|^(?:oh,? |no,? )?(?:actually|sorry|wait|oops)",
)
ADDITION = _any(r"another|additional|extra|more|add|also|as well|too|plus|on top|in addition")
SAME_AGAIN = _any(
    r"same (?:again|as|order|thing|items)|repeat|(?:my|our|the) usual(?! address| account| terms| price| rate| place)|duplicate (?:my|our|the)"
)
LATER = _any(
    r"next (?:month|time|quarter|year|order)|(?:in|for) (?:the )?future|later|eventually|down the (?:road|line)|might|(?:i|we) may|maybe|perhaps|possibly|probably|likely|plan(?:ning)? (?:to|on)|expect to|anticipate|foresee|hope to|going forward|someday|wish ?list|if (?:\w+ |¤ ){1,3}(?:sells?|goes|go|do|does) well"
)
HISTORY = _any(
    r"sold|sells?|selling|sales|left|remain(?:s|ing)?|on hand|in storage|(?:current|our|my) (?:stock|inventory)|stock levels?|inventory:|out of|low on|running (?:low|out)|ran out|(?:go|goes|get|gets|went|going) through",
    r"ordered|bought|purchased|placed|received|arrived|delivered|sent|shipped|paid|charged|asked|came|was|were|had|did|last (?:week|month|time|order)|yesterday|previous\w*|earlier|original(?:ly| order)|already",
    rf"{_WE}(?:'ve)? (?:still |only |currently |now )?(?:have|got|hold|stock|run|operate|move|use)|(?:machine|slot|it) (?:\w+ )?(?:holds|has|takes|fits)|there (?:is|are)|for (?:reference|context|comparison)|fyi|thanks? (?:you )?for",
    r"you(?:r)? (?:quoted?|list(?:ed)?|offer(?:ed)?|suggest\w+|said|mentioned|propos\w+)|competitor|(?:another|other) (?:supplier|vendor|wholesaler)|to replace|to go with|on top of|in addition to",
)
TOTAL = _any(r"(?:sub)?totals?|in all|altogether|all told|comes? to|that(?:'s| is| makes)|sum|amount")
ORDER_SUBJECT = _any(r"(?:re-?)?order(?:ing)?|restock\w*|po|purchase|top-?up|refill|resupply|replenish\w*")
OPEN_QUESTION = re.compile(
    r"^(?:also,? |and |but |so )?(?:how|when|what (?:would|is|are|does|do)|which|why|if (?:i|we)|before|once|whether)\b"
)
MORE = _any(r"another \d+|(?:additional|extra|further) \d+|\d+ (?:more|extra|additional)")
RESIZE = _any(r"double|halve|triple|half")
HOLD = _any(rf"{_NOT} (?:{_SEND}|order|include)|hold|skip|not (?:yet|now|this time|needed)|omit")
PARTLY = _any(r"only|just the|except|but|without|minus|part|half|double|instead|also|as well|plus")
THREAT = _any(
    r"if (?!possible|you can|it (?:hasn't|has not|isn't|is not) (?:yet |already )?(?:shipped|left|too late|been (?:shipped|sent))|not already|so)|unless|otherwise|or (?:else|i|we)"
)
EARLIER_ORDER = _any(
    r"(?:last|previous|earlier|first|other|prior|outstanding|existing|'s) (?:order|delivery|shipment)|ordered|still|yet|never|overdue|late|where"
)
