"""The model agent, with its context window and its memories."""
