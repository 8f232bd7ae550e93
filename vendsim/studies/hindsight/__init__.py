"""What each week changed, as a chess engine grades moves: the run is played out from every week, with the same luck."""

from vendsim.studies.hindsight.weeks import hindsight

__all__ = ["hindsight"]
