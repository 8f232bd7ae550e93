"""Agents: the model agent with its window and memories, and the scripted baselines."""
