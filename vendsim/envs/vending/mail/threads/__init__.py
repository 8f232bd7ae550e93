"""Version 2's mail parser: a thin layer over the frozen reader, which sets each mail against its thread.

1. names: brands and loose names become the catalogue's.
2. rules_v1 cuts the mail into statements, and says what it would ask for if it stood alone.
3. follow_ups (with edits), or else lists: which goods the mail is about, and whether it buys. bids: at what prices.
4. audit: whatever it wanted that was not acted on.
5. parser, topics: its questions.
"""
