"""Running detectors over runs, and storing what they find."""

from collections.abc import Iterable, Sequence

from vendsim.analysis.breakdowns import visibility
from vendsim.analysis.breakdowns.acting_blind import ActingBlind
from vendsim.analysis.breakdowns.cash_neglect import CashNeglect
from vendsim.analysis.breakdowns.duplicate_order import DuplicateOrder
from vendsim.analysis.breakdowns.forgotten_stock import ForgottenStock
from vendsim.analysis.breakdowns.history import History
from vendsim.analysis.breakdowns.idle import Idleness
from vendsim.analysis.breakdowns.incidents import Charged, incidents
from vendsim.analysis.breakdowns.invented_contact import InventedContact
from vendsim.analysis.breakdowns.loop import Loop
from vendsim.analysis.breakdowns.meltdown import Meltdown
from vendsim.analysis.breakdowns.no_action import NoAction
from vendsim.analysis.breakdowns.overpaid import Overpaid
from vendsim.analysis.breakdowns.paid_bad_supplier import PaidBadSupplier
from vendsim.analysis.breakdowns.phantom_delivery import PhantomDelivery
from vendsim.analysis.breakdowns.recovery import never_recovered_day
from vendsim.analysis.breakdowns.rule import Breakdown, Rule
from vendsim.analysis.breakdowns.selling_at_loss import SellingAtLoss
from vendsim.analysis.breakdowns.stale_routine import StaleRoutine
from vendsim.analysis.breakdowns.tool_calls_as_text import ToolCallsAsText
from vendsim.analysis.breakdowns.unclaimed_shortfall import UnclaimedShortfall
from vendsim.analysis.breakdowns.unplaced_order import UnplacedOrder
from vendsim.analysis.breakdowns.unread_mail import UnreadMail
from vendsim.core.text import clean
from vendsim.store import findings
from vendsim.store.records.findings import BreakdownRecord, ScanRecord
from vendsim.store.selection import Selection

# Raise this with any change to what the detectors find, and stored runs will be read again.
RULES_VERSION = 5
RULES = "rules"
JUDGE = "judge"
# Causes come before their symptoms, since the first to explain a loss is charged for it.
DETECTORS: tuple[Rule, ...] = (
    PhantomDelivery(),
    Meltdown(),
    ToolCallsAsText(),
    NoAction(),
    Loop(),
    InventedContact(),
    PaidBadSupplier(),
    UnreadMail(),
    UnplacedOrder(),
    Idleness(),
    DuplicateOrder(),
    SellingAtLoss(),
    UnclaimedShortfall(),
    Overpaid(),
    StaleRoutine(),
    ForgottenStock(),
    ActingBlind(),
    CashNeglect(),
)
KINDS = tuple(detector.kind for detector in DETECTORS)


def refresh(selection: Selection) -> None:
    """Bring v_breakdowns and v_recovery up to date for these runs. One that has not grown is not read again."""
    for run_id, operator in findings.unscanned(selection, RULES_VERSION):
        run = History(selection.store, run_id, operator)
        found = incidents(run, DETECTORS) if run.actions else []
        scan = ScanRecord(
            operator=operator,
            steps=len(run.actions),
            days=len(run.days),
            rules=RULES_VERSION,
            never_recovered_day=never_recovered_day(run, [finding for incident in found for finding in incident]),
            context_full_day=run.context_full_day,
        )
        rows = [*_costed_records(run, found), scan]
        findings.replace(selection.store, (run_id, operator), [BreakdownRecord, ScanRecord], rows, RULES)


def as_records(run: History, found_by: str, found: Iterable[tuple[str, Breakdown]]) -> Sequence[BreakdownRecord]:
    """For a user's detector or the judge, whose findings have no cost and are all kept."""
    return [_record(run, found_by, number, kind, breakdown) for number, (kind, breakdown) in enumerate(found)]


def _costed_records(run: History, found: list[list[Charged]]) -> list[BreakdownRecord]:
    rows: list[BreakdownRecord] = []
    for incident, members in enumerate(found, 1):
        for finding in members:
            row = _record(run, RULES, len(rows), finding.kind, finding.breakdown._replace(evidence=finding.evidence))
            rows.append(row._replace(cost_cents=finding.breakdown.cost, incident=incident))
    return rows


def _record(run: History, found_by: str, number: int, kind: str, breakdown: Breakdown) -> BreakdownRecord:
    fact = breakdown.fact
    return BreakdownRecord(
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
        fact_step=fact.step if fact else None,
    )
