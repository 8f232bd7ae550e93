"""Scripted baselines. They call no model, and their results are always labelled as scripted."""
