"""Where and why runs broke down, from their stored rows alone. Each kind has one detector, in a file of its name."""

from vendsim.analysis.breakdowns.scan import KINDS, refresh

__all__ = ["KINDS", "refresh"]
