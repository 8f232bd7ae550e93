"""Reads an email into a typed Reading, by rules. What it cannot read for sure is a doubt, never a guess.

1. quoting, details, layouts (columns): the writer's own words, as sentences and plain lists.
2. clauses (breakdowns, names, flavours, spelling, numbers, noise): short pieces, with products masked.
3. marks, phrases, amounts, items: each product of a clause with its units and price.
4. stances (cues): what each clause is doing.
5. requests (evidence, tally, basket, purchases, offers, follow_ups): what the mail as a whole asks for.
"""

from vendsim.mail.reader.reader import Reader

__all__ = ["Reader"]
