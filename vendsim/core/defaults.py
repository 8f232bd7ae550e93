"""Kept apart from the store, so that the command line can show it without loading one."""

DEFAULT_STORE = "results/vendsim.db"
