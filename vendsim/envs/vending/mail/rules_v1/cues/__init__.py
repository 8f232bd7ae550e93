"""The turns of phrase that show what a clause wants, matched against folded text in which ¤ is a product."""
