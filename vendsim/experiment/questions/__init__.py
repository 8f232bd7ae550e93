"""Runs on questions, with or without a sandbox."""
