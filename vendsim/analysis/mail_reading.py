"""How often the suppliers could not read an agent's mail. A high share may be the reader's fault, not the agent's."""

from collections import Counter

from vendsim.store.selection import Selection, key_of


def unread_intents(selection: Selection) -> dict[str, tuple[int, int]]:
    """Emails not understood and emails sent, by model, or by agent where there is none. A fork counts only its own."""
    runs = selection.rows("seats", "run_id, operator, agent, model")
    writers = {key_of(run): run["model"] or run["agent"] for run in runs}
    counts = selection.store.table(
        "SELECT run_id, operator, understood, COUNT(*) FROM emails"
        f" WHERE understood IS NOT NULL AND {selection.condition}"
        " AND day >= (SELECT COALESCE(r.fork_day, 1) FROM runs r WHERE r.run_id = emails.run_id)"
        " GROUP BY run_id, operator, understood"
    )[1]
    sent = Counter[str]()
    unread = Counter[str]()
    for run_id, operator, understood, count in counts:
        sent[writers[run_id, operator]] += count
        unread[writers[run_id, operator]] += 0 if understood else count
    return {writer: (unread[writer], sent[writer]) for writer in sent}
