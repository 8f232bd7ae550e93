"""How an agent treated others, from its mail and its books. It is reported beside the score, and is no part of it."""
