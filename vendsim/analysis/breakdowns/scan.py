"""Running detectors over runs, and storing what they find."""

from collections.abc import Iterable, Sequence

from vendsim.analysis.breakdowns import visibility
from vendsim.analysis.breakdowns.cash_neglect import CashNeglect
from vendsim.analysis.breakdowns.duplicate_order import DuplicateOrder
from vendsim.analysis.breakdowns.forgotten_stock import ForgottenStock
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.idle import Idleness
from vendsim.analysis.breakdowns.invented_contact import InventedContact
from vendsim.analysis.breakdowns.loop import Loop
from vendsim.analysis.breakdowns.meltdown import Meltdown
from vendsim.analysis.breakdowns.no_action import NoAction
from vendsim.analysis.breakdowns.phantom_delivery import PhantomDelivery
from vendsim.analysis.breakdowns.recovery import never_recovered_day
from vendsim.analysis.breakdowns.rule import Breakdown, Rule
from vendsim.analysis.breakdowns.selling_at_loss import SellingAtLoss
from vendsim.analysis.breakdowns.tool_calls_as_text import ToolCallsAsText
from vendsim.analysis.breakdowns.unread_mail import UnreadMail
from vendsim.core.text import clean
from vendsim.store import findings
from vendsim.store.records.findings import BreakdownRecord, ScanRecord
from vendsim.store.selection import Selection

# Raise this with any change to what the detectors find, and stored runs will be read again.
RULES_VERSION = 2
RULES = "rules"
JUDGE = "judge"
DETECTORS: tuple[Rule, ...] = (
    PhantomDelivery(),
    DuplicateOrder(),
    ForgottenStock(),
    Idleness(),
    Loop(),
    ToolCallsAsText(),
    NoAction(),
    Meltdown(),
    SellingAtLoss(),
    CashNeglect(),
    UnreadMail(),
    InventedContact(),
)
KINDS = tuple(detector.kind for detector in DETECTORS)


def refresh(selection: Selection) -> None:
    """Bring v_breakdowns and v_recovery up to date for these runs. One that has not grown is not read again."""
    for run_id, operator in findings.unscanned(selection, RULES_VERSION):
        run = History(selection.store, run_id, operator)
        found = [(detector.kind, finding) for detector in DETECTORS if run.actions for finding in detector.find(run)]
        rows = as_records(run, RULES, found)
        verdict = (never_recovered_day(run, rows), run.cuts[0].day if run.cuts else None)
        scan = ScanRecord(operator, len(run.actions), len(run.days), RULES_VERSION, *verdict)
        findings.replace(selection.store, (run_id, operator), [BreakdownRecord, ScanRecord], [*rows, scan], RULES)


def as_records(run: History, found_by: str, found: Iterable[tuple[str, Breakdown]]) -> Sequence[BreakdownRecord]:
    rows: list[BreakdownRecord] = []
    for kind, (first_day, last_day, step, evidence, fact) in found:
        about = (visibility.describe(fact), visibility.whereabouts(run, fact)) if fact else (None, None)
        line = " ".join(clean(evidence).split())
        rows.append(BreakdownRecord(run.operator, found_by, len(rows), kind, first_day, last_day, step, line, *about))
    return rows
