"""Cues of why counted goods are left out of an order, and of their being wanted after all."""

import re

from vendsim.envs.vending.mail.rules_v1.cues.grammar import NOT, SEND, any_of

_DETERMINERS = r"(?:(?:the|those|my|our|usual|any|another) ){0,3}"

RECORD = any_of(
    r"stock(?:ed)?|inventory|on hand|storage|storeroom|in the machine|counts?|levels?|left|remain\w*|current\w*",
    r"have|has|had|holds|got|there (?:is|are)|down to|still|already|was|were",
    r"sales|sold|sells?|selling|moved?|averag\w+|through|(?:per|a) (?:day|week)",
    r"received|arrived|delivered|dropped off|ordered|bought|paid|sent|shipped|came|charged|invoice|order #?\d+",
    r"last|previous\w*|yesterday|earlier|this morning|ago",
    r"reference|information|records|context|fyi|thanks?|thought|toyed|considered",
    r"quoted?|suggest\w+|competitor|supplier|vendor",
)
"""Tells of what was or is, rather than of what is wanted."""
GIVEN_UP = any_of(r"(?:was|were) going to|had (?:planned|meant|hoped) to")
MUSING = any_of(
    r"if (?:i|we)|should (?:i|we)|how (?:many|long|soon)|when|once|doesn't|did|considering|thinking|wondering|curious"
)
REFUSED = any_of(
    rf"{NOT} (?:\w+ ){{0,3}}(?:{SEND}|include|add|need|want|order|ordering|require|duplicate|take|taking)"
    rf"(?: me| us)? {_DETERMINERS}\d+",
    r"(?<!n't )(?<!not )(?:skip(?:ping)?|dropping|removing|omit|exclude|leav(?:e|ing)(?: out| off)?|hold(?: off on)?"
    rf"|pass on|instead of|rather than|without|neither|no need for|not|no) {_DETERMINERS}\d+",
    r"^skip ¤[a-z ]{0,8}(?:,| -|:) \d+(?: [a-z]+)?$|\d+[^,]{0,30} (?:not|[a-z]+n't) "
    r"|(?:sold|(?<!ll )have|got|still) (?:only )?\d+",
    r"(?:have|got) (?:enough|plenty)",
)
"""The refusal is of the counted goods themselves, as it is not in "no gum, 24 water"."""
REFUSED_BELOW = any_of(
    rf"{NOT} (?:\w+ ){{0,2}}(?:{SEND}|includ|add|need|want|order|requir|buy|duplicat|reorder|restock)\w*",
    r"skip\w*|omit\w*|exclud\w+|leav\w+|hold\w*|dropp\w+|remov\w+|no need|not (?:this|now|yet|today)|enough|plenty",
)
AS_WELL = any_of(
    r"too(?! [a-z])|as well(?! as)|(?<!once )again|instead(?! of)|replac(?:e|ing) (?:it|that|them)|replenish|with it",
    r"same as|left (?:out|off)|forgot|room for|best sellers:|expedite \d+|(?<=, )\d+\.?$",
)
FIGURE_APART = re.compile(r"(?<!total): \d+[.!]$|^(?:and|plus) \d+ of")
"""A figure that the words of history around it do not govern."""
ONCE_MORE = any_of(r"another \d+|(?:additional|extra|further) \d+|\d+ (?:more|extra|additional)|gets \d+")
TAKEN_UP = any_of(
    r"(?:send|ship|add|take|have|put|include|order|replace|throw) (?:me |us )?(?:those|them|these|the same|that again)"
    r"(?! to address| back| away)",
    r"let's do (?:it|that)",
)
