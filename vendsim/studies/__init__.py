"""Tools built on runs: checks, forecasts, forks, hindsight, rebuilt prompts and a judge."""
