"""Reads an email into a typed Reading, by rules."""

from vendsim.mail.reader.reader import Reader

__all__ = ["Reader"]
