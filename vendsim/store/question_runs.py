"""Where `envs.questions.planning` finds `reopen`."""

from vendsim.store.runs import reopen

__all__ = ["reopen"]
