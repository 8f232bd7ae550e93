"""Calling models through litellm, which is imported only when a run needs it."""
