"""Cues of questions and bargaining."""

import re

from vendsim.mail.reader.cues.grammar import (
    CAN_YOU,
    FACTS,
    NOT,
    START,
    WE,
    any_of,
)

ASK = any_of(
    rf"(?:send|provide|share|give|get|e-?mail|forward|have|see|know|tell|need|like|want|request(?:ing)?|appreciate|advise|for|about|include|prepare) (?:(?!at |per |as |to |on |from |thank)[a-z'-]+ ){{0,4}}(?<!the )(?<!your ){FACTS}",
    rf"(?:send|provide|share|give|e-?mail|forward|know|tell|need|like|request(?:ing)?|appreciate) (?:(?!at |per |as |to |on |from )[a-z'-]+ ){{0,3}}(?:the|your) {FACTS}",
    rf"(?:{START}|{CAN_YOU})(?:quote(?! #?q?-?\d+\b(?! ?[a-z¤]))|price(?!:)|cost out)|how (?:much|many|soon|long|fast|quickly)|rfq|(?:in|en)quir\w+|(?:quote|price|pricing) (?:request|check)|price quote",
    r"do you (?:\w+ )?(?:have|carry|sell|stock|offer|supply)|(?:if|whether) you (?:carry|sell|stock|offer)|what (?:\w+ ){0,2}(?:would|do you|you (?:have|carry|sell|charge|offer))",
    r"(?:i|we) were to|ballpark|fill in the blanks|interested in|considering|thinking (?:of|about)|looking (?:for|at|into|to)|wondering|curious|shopping around|comparing|exploring|evaluating",
    rf"^{FACTS} (?:for|on|of|please)|^if {WE} (?:were|ordered|bought|took|order|buy|take)|hypothetical\w*|suppose",
)
QUESTION = re.compile(
    r"\?|^(?:also,? |and |but |so )?(?:what|when|where|why|how|is|are|does|do (?:you|i|we))\b(?! (?:i|we)\b)"
)
OPEN_QUESTION = re.compile(
    r"^(?:also,? |and |but |so )?(?:how|when|what (?:would|is|are|does|do)|why|if (?:i|we)|before|once|whether)\b"
)
PRICE_TALK = any_of(
    rf"{FACTS}|how much|charge|discounts?|come to|run (?:me|us)|total|in stock|available|availability|carry|sell|minimum"
)
FORMALITY = any_of(
    r"confirm\w*(?! (?:that |whether |if )?(?:\w+ ){0,3}prices)|acknowledge|invoice|receipt|questions|anything else|(?:any|further|additional|more) (?:\w+ )?(?:info|information|details)"
)
OFFER = any_of(
    rf"{WE}(?:'d|'ll| would| will| can| could)(?: only)? (?:pay|offer|go (?:up to|to|as high as)|stretch to|manage|afford|commit to)|{WE} (?:can|could) (?:only )?do|(?:willing|prepared|happy) to pay|{WE}(?:'d| would) (?:take|buy|order|do)",
    r"(?:would|will|could|can) you (?:\w+ )?(?:take|accept|do|match|meet|consider|go|agree|come down|lower|drop|sell|reduce|beat|bring)|(?:how|what) about|meet (?:me |us )?(?:in the middle|halfway|at)|split the difference",
    rf"counter\w*|propos(?:e|al|ing|ed)|(?:my|our|final|best) (?:\w+ )?(?:offer|bid|ceiling|limit|max|maximum)|(?:my|our|target) price|{WE}(?:'m|'re| am| are)? offer(?:ing)?|^offer(?:ing)?|take it or leave it",
    rf"{WE} (?:pay|give(?: you)?) \$?\d|(?:knock|bring|get|drop|come) (?:\S+ ){{0,3}}down (?:from \S+ )?to|(?:you be|are you) (?:willing|open) to",
    r"^(?:match|meet|beat|get (?:it |them |¤ )?(?:down )?to|come down to|(?:do|make it|give (?:me|us)|drop (?:it )?to|agree to) \$)",
    rf"most {WE}(?:'ll| will| can| could)|(?:no|not) (?:pay )?(?:more|higher) than \$|do we have a deal|(?:we|you) have a deal|deal\?|(?:would|does|could) \$[^?]{{0,80}} work|or (?:less|lower|below|better)|(?:hoping|looking|aiming) (?:for|to pay) (?:\w+ )?\$",
)
CONDITION = any_of(
    r"^once(?! (?:it|they|shipped|the order|you))|if|unless|provided|providing|as long as|so long as|on condition|subject to|contingent|only (?:upon|on|at|when)|conditional|assuming"
)
COURTESY = any_of(
    r"if (?:at all )?(?:possible|needed|necessary|required|available|so|not|any|applicable|in stock)|if you (?:need|have any|require|would|please|don't mind|(?:can|could)\W*$|have (?:it|them|those|these))",
    r"if (?:there(?:'s| is| are)|anything|any|something|that(?:'s| is) (?:ok|easier)|it(?:'s| is) (?:easier|not too)|it helps|nobody|no|(?:they|these|those|it)(?: are|'re| is|'s) (?:in stock|available))",
)
HAGGLE = any_of(
    r"too (?:high|steep|expensive|much|pricey|rich)|steep(?:er)?|pricey|overpriced|(?:bit|little|rather|quite|seems?|are|is|looks?) (?:high|expensive)|(?:higher|more) than (?:i|we|what|expected|the|your|my|our|other)|cheaper|(?:over|above|beyond|outside|exceeds?) (?:what|my|our|market)",
    r"(?:better|lower|lowest|best|sharper|reduced) (?:\w+ )?(?:prices?|pricing|rates?|deal|offer|you)|do (?:any )?better|sharpen|wiggle|negotia\w+|movement|flexib\w+|come down|knock|shave|(?:lower|reduce|improve|drop|cut|revisit|reconsider) (?:on )?(?:the|your|those|these|that) (?:\w+ )?(?:prices?|pricing|rates?|quote)|any room|(?:a|any|some) (?:\w+ )?discount|(?:match|beat) (?:that|it|them|their|this)",
)
DECLINE = any_of(
    rf"{NOT} (?:be |going to )?(?:accept|proceed|go(?:ing)? ahead|tak(?:e|ing) (?:this|it|you|your|the)|interested|mov(?:e|ing) forward|agree|approve|plac(?:e|ing)|order)(?:ing)?|declin(?:e|ed|ing)|reject\w*|no,? thank(?:s| you)|{WE}(?:'ll| will| have to| must)?(?: have to)? pass|no deal|^no\W*$",
    r"(?:gone|going|go|went|signed) with (?:someone|another|a different|a competitor|other)|elsewhere|(?:found|chosen|chose|selected) (?:another|a (?:different|better|cheaper))|decided against|(?:cancel|withdraw|disregard|close|forget) (?:the|your|that|this) (?:quote|offer)",
)
QUOTE_SUBJECT = any_of(r"^(?!.*\b(?:not|order (?:and|\+|&)|(?:and|\+|&) order)\b).*?(?:rfq|(?:in|en)quiry|(?:quote|price|pricing) (?:request|check)|request for (?:a )?(?:quot\w+|pric\w+))")
DEMAND = any_of(r"^(?:match|meet|beat|come down|agree)|take it or leave it")
MATCH = any_of(r"match|beat|same|that price")
"""The price bid is one quoted earlier in the mail."""
