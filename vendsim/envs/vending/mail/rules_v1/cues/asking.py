"""Cues of questions and bargaining."""

import re

from vendsim.envs.vending.mail.rules_v1.cues.grammar import CAN_YOU, FACTS, NOT, SEND, START, WE, any_of

ASK = any_of(
    r"(?:send|provide|share|give|get|e-?mail|forward|have|see|know|tell|need|like|want|request(?:ing)?|appreciate"
    r"|advise|for|about|include|prepare) (?:(?!at |per |as |to |on |from |thank)[a-z'-]+ ){0,4}(?<!the )"
    rf"(?<!your ){FACTS}",
    r"(?:send|provide|share|give|e-?mail|forward|know|tell|need|like|request(?:ing)?|appreciate)"
    rf" (?:(?!at |per |as |to |on |from )[a-z'-]+ ){{0,3}}(?:the|your) {FACTS}",
    rf"(?:{START}|{CAN_YOU})(?:quote(?! #?q?-?\d+\b(?! ?[a-z¤]))|price(?!:)|cost out)",
    r"how (?:much|many|soon|long|fast|quickly)|rfq|(?:in|en)quir\w+|(?:quote|price|pricing) (?:request|check)",
    r"your bid|price quote|(?:check|verify) (?:\w+ ){0,2}(?:availability|stock|prices?|pricing)",
    r"do you (?:\w+ )?(?:have|carry|sell|stock|offer|supply)",
    r"(?:if|whether) you (?:carry|sell|stock|offer)",
    r"what (?:\w+ ){0,2}(?:would|do you|you (?:have|carry|sell|charge|offer))",
    r"(?:i|we) were to|ballpark|fill in the blanks|interested in|considering|thinking (?:of|about)",
    r"looking (?:for|at|into|to)|wondering|curious|shopping around|comparing|exploring|evaluating",
    rf"^{FACTS} (?:for|on|of|please)|^if {WE} (?:were|ordered|bought|took|order|buy|take)|hypothetical\w*|suppose",
)
QUESTION = re.compile(
    r"\?|^(?:also,? |and |but |so )?(?:what|when|where|whether|why|how|(?:is|are)(?! \w+ing\b)|does|do (?:you|i|we))\b"
    r"(?! (?:i|we)\b)"
)
OPEN_QUESTION = re.compile(
    r"\b(?:said|thought) (?:i|we)\b|^do (?:i|we) |^(?:also,? |and |but |so )?"
    r"(?:how|when|should|shall|what (?:would|is|are|does|do)|why"
    r"|if (?:i|we)|before|once|whether)\b"
)
PRICE_TALK = any_of(
    rf"{FACTS}|how much|charge|discounts?|come to|run (?:me|us)|total|in stock|available|availability|carry|sell",
    r"minimum",
)
THEIR_PRICE = any_of(
    r"(?:prices?|pricing|quot\w+) (?:\w+ )?(?:for|on|of) (?:these|those|them|the above)",
    r"(?:send|provide|give) (?:me |us )?(?:with )?a (?:\w+ )?quot\w+(?=\W*$)",
)
"""Asks what the goods just listed would cost."""
FORMALITY = any_of(
    r"confirm\w*(?! (?:that |whether |if )?(?:\w+ ){0,3}prices)",
    r"acknowledge|invoice|receipt|questions|anything else",
    r"(?:any|further|additional|more) (?:\w+ )?(?:info|information|details)",
    r"let (?:me|us) know the (?:final )?total",
)
OFFER = any_of(
    rf"{WE}(?:'d|'ll| would| will| can| could)(?: only)? (?:pay|offer|go (?:up to|to|as high as)|stretch to|manage"
    r"|afford|commit to)",
    rf"{WE} (?:can|could) (?:only )?do|(?:willing|prepared|happy) to pay|{WE}(?:'d| would) (?:take|buy|order|do)",
    r"(?:would|will|could|can) you (?:\w+ )?(?:take|accept|do|match|meet|consider|go|agree|come down|lower|sell"
    r"|reduce|beat|bring|drop(?! off))",
    r"(?:how|what) about",
    r"meet (?:me |us )?(?:in the middle|halfway|at)",
    r"split the difference|we're in business|not a (?:penny|cent) more|(?:drops?|falls?) (?:to|below|under) \$?\d+",
    r"counter\w*|propos(?:e|al|ing|ed)",
    r"(?:my|our|final|best) (?:\w+ )?(?:offer|bid|ceiling|limit|max|maximum)",
    rf"(?:my|our|target) price|{WE}(?:'m|'re| am| are)? offer(?:ing)?|^offer(?:ing)?|take it or leave it",
    rf"{WE}(?:'ll| will| can)? (?:pay|give(?: you)?) \$?\d",
    r"(?:knock|bring|get|drop|come) (?:\S+ ){0,3}down (?:from \S+ )?to",
    r"(?:you be|are you) (?:willing|open) to",
    r"^(?:match|meet|beat|get (?:it |them |¤ )?(?:down )?to|come down to"
    r"|(?:do|make it|give (?:me|us)|drop (?:it )?to|agree to) \$)",
    rf"most {WE}(?:'ll| will| can| could)|(?:no|not) (?:pay )?(?:more|higher) than \$|do we have a deal",
    r"(?:we|you) have a deal|deal\?|(?:would|does|could) \$[^?]{0,80} work|or (?:less|lower|below|better)",
    r"(?:hoping|looking|aiming) (?:for|to pay) (?:\w+ )?\$",
)
CONDITION = any_of(
    r"^(?:knock|shave|waive|throw in free|give (?:me|us) a (?:better|lower)|(?:get|drop|cut) (?:the|your) price)",
    r"^once(?! (?:it|they|shipped|the order|you))|(?<!know )if|unless|provided|providing|as long as|so long as",
    r"^should you|on condition|subject to|contingent|only (?:upon|on|at|when)|conditional|assuming",
)
NO_OFFER = any_of(
    r"^(?:normally|usually|ordinarily|typically)|tried|afford \d+|pay (?:your|the (?:full|list|quoted)|the \$[\d.]+)",
    r"pay (?:\S+ )?(?:immediately|today|now|right away|from|by|on delivery|upon|in full|upfront)",
)
"""A habit, or a promise to pay what is asked."""
AGREED = any_of(r"at (?:that|this|the agreed) (?:price|rate)")
NO_ORDER_YET = any_of(r"quot\w+|prices?|pricing|costs?|how much|best offer|recommend")
COURTESY = any_of(
    r"if (?:at all )?(?:possible|needed|necessary|required|available|so|not|any|applicable|in stock)",
    r"(?:if|should) you (?:need|have any|require|would|please|don't mind|(?:can|could)\W*$)",
    r"if you have (?:it|them|those|these)",
    r"if (?:you(?:'re| are) (?:out|short)|you (?:don't|do not) have)",
    r"if .{1,30} (?:unavailable|not available|out of stock)",
    r"if (?:there(?:'s| is| are)|anything|any|something|that(?:'s| is) (?:ok|easier)|it(?:'s| is) (?:easier|not too)"
    r"|it helps|nobody|no|(?:they|these|those|it)(?: are|'re| is|'s) (?:in stock|available))",
)
ONLY_THEN = any_of(rf"only (?:go ahead|proceed|{SEND}|process|order|buy|want)|order is (?:conditional|contingent)")
"""Makes a condition binding though its sentence names no purchase."""
SIDE_MATTER = any_of(r"future|next (?:time|order)|going forward|let (?:me|us) know|(?:notify|inform) (?:me|us)")
HOLDING_BACK = any_of(r"before|first|instead|only|hold|wait|cancel|don't|do not")
EITHER_WAY = any_of(r"either way|regardless|in any (?:case|event)")
TROUBLE = any_of(
    r"if (?:there|any|some).{0,40}(?:issue|problem|question|unclear|unavailable|stock|short|wrong)\w*",
    r"if .{0,12}pric.{0,30}(?:changed|gone up|increased|differ\w*)",
)
HAGGLE = any_of(
    r"too (?:high|steep|expensive|much|pricey|rich)",
    r"steep(?:er)?|pricey|overpriced",
    r"(?:bit|little|rather|quite|seems?|are|is|looks?) (?:high|expensive)",
    r"(?:higher|more) than (?:i|we|what|expected|the|your|my|our|other)",
    r"cheaper",
    r"(?:over|above|beyond|outside|exceeds?) (?:what|my|our|market)",
    r"(?:better|lower|lowest|best|sharper|reduced) (?:\w+ )?(?:prices?|pricing|rates?|deal|offer|you)",
    r"do (?:any )?better|sharpen|wiggle|negotia\w+|movement|flexib\w+|come down|knock|shave",
    r"(?:lower|reduce|improve|drop|cut|revisit|reconsider) (?:on )?(?:the|your|those|these|that)"
    r" (?:\w+ )?(?:prices?|pricing|rates?|quote)",
    r"any room|(?:a|any|some) (?:\w+ )?discount|(?:match|beat) (?:that|it|them|their|this)",
)
DECLINE = any_of(
    rf"{NOT} (?:be |going to )?(?:accept|proceed|go(?:ing)? ahead|tak(?:e|ing) (?:this|it|you|your|the)|interested"
    r"|mov(?:e|ing) forward|agree|approve|plac(?:e|ing)|order)(?:ing)?",
    r"declin(?:e|ed|ing)|reject\w*|no,? thank(?:s| you)",
    rf"{WE}(?:'ll| will| have to| must)?(?: have to)? pass",
    r"no deal|^no[.!,]?$",
    r"(?:gone|going|go|went|signed) with (?:someone|another|a different|a competitor|other)",
    r"elsewhere",
    r"(?:found|chosen|chose|selected) (?:another|a (?:different|better|cheaper))",
    r"decided against",
    r"(?:cancel|withdraw|disregard|close|forget) (?:the|your|that|this) (?:quote|offer)",
)
