"""The vending business: its world, tools, mail and scripted baselines."""
