"""Trying a model or a memory before a night depends on it."""
