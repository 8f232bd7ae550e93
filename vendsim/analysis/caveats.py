"""What a reader must know before trusting a table of scores or a comparison."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from vendsim.analysis.axes import as_columns, levels, varied
from vendsim.analysis.groups import seed_scores
from vendsim.store.database import Row
from vendsim.store.selection import Selection, key_of

ENOUGH_DRAWS = 30
COLLAPSE_RATE = 0.2
MAX_ANOMALIES_SHOWN = 3
Groups = Mapping[str, Sequence[Row]]


def caveats(groups: Groups, others: Sequence[str], draw: str, are_chosen: bool = True) -> Iterator[str]:
    """`groups` is by label, and `others` are the axes that vary but do not set the groups apart."""
    touched = defaultdict(list)
    for label, runs in groups.items():
        for caveat in _within(runs, others, draw):
            touched[caveat].append(label)
    for caveat, labels in touched.items():
        yield f"{'Every group' if len(labels) == len(groups) > 1 else '; '.join(labels)}: {caveat}"
    yield from _between(list(groups.values()), others, draw, are_chosen)


def emails_not_understood(selection: Selection) -> dict[str, tuple[int, int]]:
    """Emails not understood and emails sent, by model, or by agent where there is none. A fork counts only its own.

    A high share may be the fault of the email parser, not of the agent.
    """
    runs = selection.rows("seats", "run_id, operator, agent, model")
    writers = {key_of(run): run["model"] or run["agent"] for run in runs}
    counts = selection.store.table(
        "SELECT run_id, operator, understood, COUNT(*) FROM v_emails"
        f" WHERE understood IS NOT NULL AND {selection.condition}"
        " AND day >= (SELECT COALESCE(r.fork_day, 1) FROM runs r WHERE r.run_id = v_emails.run_id)"
        " GROUP BY run_id, operator, understood"
    )[1]
    sent = Counter[str]()
    unread = Counter[str]()
    for run_id, operator, understood, count in counts:
        sent[writers[run_id, operator]] += count
        unread[writers[run_id, operator]] += 0 if understood else count
    return {writer: (unread[writer], sent[writer]) for writer in sent}


def _within(runs: Sequence[Row], others: Sequence[str], draw: str) -> Iterator[str]:
    scored = [run for run in runs if run["score_cents"] is not None]
    if unfinished := len(runs) - len(scored):
        yield f"{unfinished} of {len(runs)} unfinished and left out. Runs that end early often end badly."
    pooled = as_columns(varied(runs, others))
    if pooled == ["agent_hash"]:
        versions = ", ".join(dict.fromkeys(run["agent_hash"] for run in runs))
        yield (
            f"pools runs of different code or settings, which differ in agent_hash ({versions}). "
            "--by agent_hash sets them apart, and `vendsim delete --where agent_hash=HASH` drops a version."
        )
    elif pooled:
        yield f"pools runs that differ in {', '.join(pooled)}. Another --by sets them apart, and --where picks one."
    yield from anomalies(runs)
    if 0 < sum(run["end_reason"] == "bankrupt" for run in scored) < len(scored):
        yield "some runs went bankrupt and some did not, so few are near the mean. Read its robust interval."
    scores = list(seed_scores(runs, draw).values())
    if len(scores) > 1 and len(set(scores)) == 1:
        yield f"every {draw} scored the same, which does not show that all would."
    if len(scores) == 1 < len(scored):
        yield "its runs share one seed, so they are one draw. Add seeds."


def anomalies(runs: Sequence[Row]) -> Iterator[str]:
    """Whatever made some of these runs unlike their label, such as a window that shrank."""
    odd = [run for run in runs if run["anomalies"]]
    if odd:
        shown = [f"run {run['run_id']}: {run['anomalies'].rstrip('.')}" for run in odd[:MAX_ANOMALIES_SHOWN]]
        more = "; v_runs.anomalies has the rest" if odd[MAX_ANOMALIES_SHOWN:] else ""
        yield f"{len(odd)} of {len(runs)} did not run as labelled ({'; '.join(shown)}{more})."


def _between(groups: Sequence[Sequence[Row]], others: Sequence[str], draw: str, are_chosen: bool) -> Iterator[str]:
    # A scripted agent has no model, memory or window, and that is plain from its name.
    mixed = [axis for axis in others if len({frozenset(levels(group, axis)) for group in groups} - {frozenset()}) > 1]
    if mixed and are_chosen:
        yield f"The groups also differ in {', '.join(as_columns(mixed))}, so a gap may be due to that."
    draws = [frozenset(seed_scores(group, draw)) for group in groups]
    if draw == "seed" and len(set(filter(None, draws))) > 1:
        yield "The groups have scores for different seeds. A paired difference uses only those that both have."
    if any(run["operator"] for group in groups for run in group):
        yield "The operators of a match affect each other, so a match counts as one draw."
    if too_few := too_few_draws(groups, draw):
        yield f"{too_few} The robust intervals allow for that."


def too_few_draws(groups: Iterable[Sequence[Row]], draw: str) -> str | None:
    counts = (len(seed_scores(runs, draw)) for runs in groups)
    fewest = min((count for count in counts if count > 1), default=ENOUGH_DRAWS)
    if fewest >= ENOUGH_DRAWS:
        return None
    unseen = (1 - COLLAPSE_RATE) ** fewest
    result = f"{unseen:.0%} of such studies see no collapse" if unseen >= 0.05 else "the intervals are too narrow"
    return f"{fewest} {draw}s are too few for a 95% interval if runs can collapse: when one in five does, {result}."
