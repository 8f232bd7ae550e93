"""The simulated world: typed commands in, typed events out, and no prose."""
