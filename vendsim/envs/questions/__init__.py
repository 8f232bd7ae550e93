"""Questions, as the LLM-in-Sandbox paper sets them: answered in a plain prompt or with a computer, and scored."""
