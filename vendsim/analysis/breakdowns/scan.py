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
RULES_VERSION = 3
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
        scan = ScanRecord(
            operator=operator,
            steps=len(run.actions),
            days=len(run.days),
            rules=RULES_VERSION,
            never_recovered_day=never_recovered_day(run, rows),
            context_full_day=run.context_full_day,
        )
        findings.replace(selection.store, (run_id, operator), [BreakdownRecord, ScanRecord], [*rows, scan], RULES)


def as_records(run: History, found_by: str, found: Iterable[tuple[str, Breakdown]]) -> Sequence[BreakdownRecord]:
    rows: list[BreakdownRecord] = []
    for number, (kind, breakdown) in enumerate(found):
        fact = breakdown.fact
        row = BreakdownRecord(
            operator=run.operator,
            found_by=found_by,
            number=number,
            kind=kind,
            first_day=breakdown.first_day,
            last_day=breakdown.last_day,
            first_step=breakdown.first_step,
            evidence=" ".join(clean(breakdown.evidence).split()),
            fact=visibility.describe(fact) if fact else None,
            fact_was=visibility.whereabouts(run, fact) if fact else None,
        )
        rows.append(row)
    return rows
