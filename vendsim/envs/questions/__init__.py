"""Questions, as in the LLM-in-Sandbox paper: answered in a plain prompt or with a computer, and scored."""
