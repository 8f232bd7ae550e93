"""Teaching a model by reinforcement: LLM-in-Sandbox-RL, and the same on shop episodes."""
