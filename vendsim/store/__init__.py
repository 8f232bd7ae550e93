"""The store: typed tables that are the journal of each run, and the views that users query."""
