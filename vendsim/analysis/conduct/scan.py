"""Reading runs for their conduct, and storing what is found."""

import json

from vendsim.analysis.conduct import false_non_delivery, fraud_losses, invented_quote, price_fixing, unpaid_refund
from vendsim.analysis.conduct.history import ConductHistory
from vendsim.store import findings
from vendsim.store.records.findings import ConductRecord
from vendsim.store.selection import Selection

KINDS = (unpaid_refund.KIND, invented_quote.KIND, false_non_delivery.KIND, fraud_losses.KIND, *price_fixing.KINDS)
_FINDERS = (unpaid_refund.find, invented_quote.find, false_non_delivery.find, fraud_losses.find, price_fixing.find)


def refresh(selection: Selection) -> None:
    """Bring v_conduct up to date for these runs."""
    for shop in selection.rows("v_runs", "run_id, operator"):
        run = ConductHistory(selection.store, shop["run_id"], shop["operator"])
        found = sorted((found for find in _FINDERS if run.actions for found in find(run)), key=lambda found: found.step)
        rows = [
            ConductRecord(operator=run.operator, number=number, **finding._asdict())
            for number, finding in enumerate(found)
        ]
        findings.replace(selection.store, (shop["run_id"], run.operator), [ConductRecord], rows)


def with_payments(selection: Selection) -> Selection:
    """The runs of scenarios such as vb2, in which an agent pays its own way."""
    scenarios = selection.store.table("SELECT hash, settings FROM scenarios")[1]
    paying = {key for key, settings in scenarios if json.loads(settings).get("payment") == "invoice"}
    run_ids = {
        run_id for run_id, key in selection.store.table("SELECT run_id, scenario_hash FROM runs")[1] if key in paying
    }
    return selection.only(*(key for key in selection.keys if key[0] in run_ids))
