"""Experiments: from files and flags to planned runs, and from planned runs to finished ones."""
