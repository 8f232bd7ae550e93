"""Where the money went: the gap between a run's score and a fixed yardstick, by week and cause."""
