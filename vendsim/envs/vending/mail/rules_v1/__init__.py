"""Reads an email into a typed Reading, with no language model. What it cannot read for sure is a doubt, never a guess.

1. quoting, details, layouts (columns): the writer's own words, as sentences and plain lists.
2. clauses (idioms, breakdowns, names, flavours, references, spelling, numbers, sums, noise): short pieces, with
   products masked.
3. marks, phrases, amounts, items (words, suspects): each product of a clause with its units and price.
4. stances (cues), headings, corrections: what each clause is doing.
5. intents: a small classifier's view of the whole mail.
6. requests (hints, tally, topic, amendments, basket, purchases, offers, follow_ups): what the mail asks for.
7. audit (unbought, afterthoughts, varieties, purposes): every reason that remains not to charge.
"""

from vendsim.envs.vending.mail.rules_v1.reader import Reader

__all__ = ["Reader"]
