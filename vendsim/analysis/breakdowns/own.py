"""Running a user's own detector."""

import re
import traceback
from dataclasses import astuple

from vendsim.analysis.breakdowns.detector import Detector, Finding, Run
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.rule import Breakdown
from vendsim.analysis.breakdowns.scan import JUDGE, KINDS, RULES, as_records
from vendsim.core.errors import InputError
from vendsim.store import findings
from vendsim.store.records.findings import BreakdownRecord
from vendsim.store.selection import Selection


def apply_detector(selection: Selection, detector: Detector) -> None:
    """Its findings replace those that a detector of its kind left in these runs before."""
    kind = getattr(detector, "kind", None)
    name = type(detector).__name__
    if not isinstance(kind, str) or not re.fullmatch(r"\w{1,60}", kind) or kind in (*KINDS, RULES, JUDGE, "any"):
        raise InputError(f'--detector: {name} needs a one-word kind of its own, such as kind = "price_churn".')
    for key in selection.keys:
        history = History(selection.store, *key)
        try:
            found = detector.find(Run(selection.only(key), history)) if history.actions else ()
            rows = as_records(history, kind, [(kind, _checked(finding)) for finding in found])
        except Exception as error:
            raise InputError(f"--detector: {name} failed on run {key[0]}{_place(error, detector)}: {error!r}") from None
        findings.replace(selection.store, key, [BreakdownRecord], rows, kind)


def _checked(found: object) -> Breakdown:
    if not isinstance(found, Finding) or list(map(type, astuple(found))) != [int, int, int, str]:
        raise TypeError(f"find must give Finding(first_day, last_day, first_step, evidence), not {found!r:.80}")
    if not (1 <= found.first_day <= found.last_day < 2**31 and 1 <= found.first_step < 2**31):
        raise ValueError(f"days and steps count from 1, and last_day may not come before first_day: {found!r:.80}")
    return Breakdown(*astuple(found))


def _place(error: Exception, detector: Detector) -> str:
    file = type(detector).find.__code__.co_filename
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    return f", at {file}:{lines[-1]}" if lines else ""
