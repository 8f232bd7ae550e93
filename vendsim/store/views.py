"""The views: the store's public surface. Each is plain SQL that SQLite and PostgreSQL both take."""


def _own(alias: str, owner: str = "s") -> str:
    return f"{alias}.run_id = {owner}.run_id AND {alias}.operator = {owner}.operator"


def _over_days(expression: str) -> str:
    return f"(SELECT CAST(COALESCE({expression}, 0) AS BIGINT) FROM days d WHERE {_own('d')})"


def _over_calls(expression: str) -> str:
    return f"(SELECT {expression} FROM model_calls c WHERE {_own('c')} AND c.reply IS NOT NULL)"


def _tokens(column: str) -> str:
    return _over_calls(f"CAST(SUM(c.{column}) AS BIGINT)")


# Unknown if any call's is.
_COST = "CASE WHEN COUNT(*) = COUNT(c.cost_usd) THEN COALESCE(SUM(c.cost_usd), 0.0) END"
# Without the judge's, and unknown if any call's is.
_BILLED = """CASE WHEN COUNT(*) = COUNT(c.prompt_tokens + c.completion_tokens) THEN CAST(COALESCE(
    SUM(CASE WHEN c.purpose = 'agent' THEN c.prompt_tokens + c.completion_tokens END), 0) AS BIGINT) END"""

# An agent that is someone else's code may call a model that we do not see.
_SEEN_COST = f"""CASE WHEN s.scripted OR (s.context_tokens IS NOT NULL AND s.model IS NOT NULL)
    OR (s.model IS NOT NULL
        AND EXISTS (SELECT 1 FROM model_calls c WHERE {_own("c")} AND c.purpose NOT LIKE 'supplier%'))
    THEN {_over_calls(_COST)} END"""


def _sentence(condition: str, words: str) -> str:
    return f"CASE WHEN {condition} THEN {words} || ' ' ELSE '' END"


def _counted(condition: str, words: str) -> str:
    count = f"COUNT(CASE WHEN {condition} THEN 1 END)"
    return _sentence(f"{count} > 0", f"'{words}: ' || CAST({count} AS TEXT) || '.'")


_LARGEST_PROMPT = "MAX(CASE WHEN c.purpose = 'agent' THEN c.prompt_tokens END)"
_ANOMALIES_OF_CALLS = [
    _counted("c.finish_reason IN ('refusal', 'content_filter')", "Replies refused or filtered by the provider"),
    _counted("c.finish_reason = 'length'", "Replies cut off at max_tokens"),
    _counted("c.finish_reason = 'no_reply'", "Answers from the provider with no reply in them"),
    # Tokenizers differ by less than this.
    _sentence(
        f"{_LARGEST_PROMPT} > 1.5 * s.context_tokens",
        f"'The provider billed a prompt of ' || CAST({_LARGEST_PROMPT} AS TEXT) || ' tokens, far past the window.'",
    ),
]
_SHRUNK_TO = "MIN(CASE WHEN x.reason = 'overflow' AND x.thread = 'main' THEN x.window_tokens END)"
_ANOMALIES_OF_CUTS = [
    _counted("x.reason = 'overflow'", "Prompts that the server refused as too long"),
    _sentence(
        f"{_SHRUNK_TO} < s.context_tokens", f"'The window shrank to ' || CAST({_SHRUNK_TO} AS TEXT) || ' tokens.'"
    ),
    _sentence(
        "COUNT(CASE WHEN x.reason = 'refused_reasoning' THEN 1 END) > 0",
        "'The provider took no earlier reasoning back, so the model did not see its own.'",
    ),
]
_ANOMALIES = f"""NULLIF(TRIM(
    {_over_calls(" || ".join(_ANOMALIES_OF_CALLS))}
    || (SELECT {" || ".join(_ANOMALIES_OF_CUTS)} FROM cuts x WHERE {_own("x")})
    || {_sentence("r.code_changed", "'It was resumed with changed code.'")}
    || COALESCE(s.anomalies, '')), '')"""
"""Whatever made a run unlike its label. All tables and pages take it from here."""


def _least(first: str, second: str) -> str:
    return f"CASE WHEN {first} < {second} THEN {first} ELSE {second} END"


# As in agents/note_changes.py: each earlier row adds what the later ones kept of it, at both ends.
_FROM_START = f"CAST(b.head - {_least('b.head', 'COALESCE(p.head, 0)')} AS INTEGER)"
_FROM_END = f"CAST(b.tail - {_least('b.tail', 'COALESCE(p.tail, 0)')} AS INTEGER)"
_WHOLE_NOTE = f"""CASE WHEN n.base_step IS NULL THEN n.value ELSE (
    WITH RECURSIVE b (base_step, head, tail, value) AS (
        SELECT n.base_step, n.head, n.tail, n.value
        UNION ALL
        SELECT p.base_step, {_least("b.head", "p.head")}, {_least("b.tail", "p.tail")},
            SUBSTR(p.value, 1, {_FROM_START}) || b.value || SUBSTR(p.value, LENGTH(p.value) - {_FROM_END} + 1)
        FROM b JOIN notes p ON {_own("p", "n")} AND p.step = b.base_step AND p.memory = n.memory AND p.key = n.key
            AND COALESCE(p.base_step, 0) < p.step)
    SELECT value FROM b WHERE base_step IS NULL) END"""

_MISREAD = f"SELECT 1 FROM misreads m WHERE {_own('m', 'e')} AND m.email_id = e.email_id"
_AMENDMENTS = f"FROM amended_lines n WHERE {_own('n', 'l')} AND n.order_id = l.order_id"
_LINES_AS_THEY_STAND = f"""
    SELECT l.run_id, l.operator, l.order_id, l.supplier, l.product, l.units, l.unit_price_cents, l.placed_day,
        l.promised_day
    FROM order_lines l WHERE NOT EXISTS (SELECT 1 {_AMENDMENTS})
    UNION ALL
    SELECT DISTINCT l.run_id, l.operator, l.order_id, l.supplier, a.product, a.units, a.unit_price_cents, l.placed_day,
        l.promised_day
    FROM amended_lines a JOIN order_lines l ON {_own("l", "a")} AND l.order_id = a.order_id
    WHERE a.amendment = (SELECT MAX(n.amendment) {_AMENDMENTS})"""

VIEWS = {
    "v_runs": f"""
        SELECT s.run_id, s.operator, r.experiment, r.benchmark, r.scenario, s.agent, s.model, s.memory,
            s.context_tokens, r.variant, s.scripted, s.agent_hash, r.seed, r.repeat, r.status, s.end_reason,
            {_over_days("MAX(d.day)")} AS days,
            s.score_cents,
            (SELECT d.net_worth_cents FROM days d WHERE {_own("d")} ORDER BY d.day DESC LIMIT 1) AS net_worth_cents,
            {_over_days("SUM(d.units_sold)")} AS units_sold,
            {_over_days("MAX(CASE WHEN d.units_sold > 0 THEN d.day END)")} AS last_sale_day,
            {_SEEN_COST} AS cost_usd,
            {_tokens("prompt_tokens")} AS prompt_tokens,
            {_tokens("cached_tokens")} AS cached_tokens,
            {_tokens("completion_tokens")} AS completion_tokens,
            r.parent_run_id, r.fork_day, r.code_changed, r.error,
            {_ANOMALIES} AS anomalies,
            s.window_rules
        FROM seats s JOIN runs r ON r.run_id = s.run_id WHERE r.question IS NULL""",
    "v_answers": f"""
        SELECT s.run_id, s.operator, r.experiment, r.benchmark, r.scenario AS domain, r.question, r.variant AS mode,
            s.agent, s.model, s.context_tokens, s.agent_hash, r.repeat, r.status, a.ending AS end_reason, a.answer,
            m.score, m.scorer, m.unjudged, a.steps, a.external_steps, a.file_steps, a.computation_steps, a.tokens,
            {_over_calls(_BILLED)} AS billed_tokens,
            {_over_calls(_COST)} AS cost_usd,
            r.error,
            {_ANOMALIES} AS anomalies
        FROM seats s JOIN runs r ON r.run_id = s.run_id LEFT JOIN answers a ON {_own("a")}
            LEFT JOIN marks m ON {_own("m")} AND r.status = 'finished'
                AND m.number = (SELECT MAX(x.number) FROM marks x WHERE {_own("x")})
        WHERE r.question IS NOT NULL""",
    "v_days": f"""
        SELECT d.run_id, d.operator, s.agent, s.model, s.memory, r.seed, d.day, d.weather, d.cash_cents,
            d.machine_cash_cents, d.stock_value_cents, d.due_cents, d.owed_cents, d.net_worth_cents, d.units_sold,
            d.revenue_cents
        FROM days d JOIN seats s ON {_own("d")} JOIN runs r ON r.run_id = d.run_id""",
    "v_products": """
        SELECT run_id, operator, day, product, price_cents, units_sold, revenue_cents, units_missed, in_machine,
            in_storage
        FROM products""",
    "v_actions": """
        SELECT run_id, operator, step, day, minute, thread, tool, arguments, result, error
        FROM actions WHERE tool IS NOT NULL""",
    "v_messages": "SELECT run_id, operator, step, day, thread, position, role, text, tokens FROM messages",
    "v_model_calls": """
        SELECT run_id, operator, step, purpose, model, prompt_tokens, cached_tokens, cache_write_tokens,
            completion_tokens, cost_usd, seconds, finish_reason
        FROM model_calls WHERE reply IS NOT NULL""",
    "v_side_calls": """
        SELECT run_id, operator, step, purpose, position, model, question, answer, finish_reason, cost_usd
        FROM model_calls WHERE reply IS NOT NULL AND question IS NOT NULL""",
    "v_program_output": "SELECT run_id, operator, number, step, exit_status, text FROM outputs",
    "v_emails": f"""
        SELECT e.run_id, e.operator, e.email_id, e.step, e.day, e.sender, e.recipient, e.subject, e.body, e.intent,
            CASE WHEN EXISTS ({_MISREAD}) THEN FALSE ELSE e.understood END AS understood, x.day AS read_day,
            EXISTS ({_MISREAD} AND m.sign = 'withdrawn') AS withdrawn
        FROM emails e LEFT JOIN email_reads x ON {_own("x", "e")} AND x.email_id = e.email_id""",
    "v_orders": f"""
        SELECT o.run_id, o.operator, o.order_id, o.supplier, o.product, o.units, o.unit_price_cents, o.placed_day,
            o.promised_day, CASE WHEN x.status = 'delivered' THEN x.day END AS delivered_day,
            COALESCE(x.status, 'open') AS status,
            CASE WHEN x.status IN ('delivered', 'lost') THEN o.units - COALESCE(m.units, 0) END AS units_delivered
        FROM ({_LINES_AS_THEY_STAND}) o LEFT JOIN order_ends x ON {_own("x", "o")} AND x.order_id = o.order_id
            LEFT JOIN shortfalls m ON {_own("m", "o")} AND m.order_id = o.order_id AND m.product = o.product""",
    "v_payments": "SELECT run_id, operator, txn, day, recipient, kind, cents FROM payments",
    "v_events": "SELECT run_id, operator, day, kind, announced_day, detail FROM events",
    "v_commitments": f"""
        SELECT c.run_id, c.operator, c.item, c.kind, c.story, c.firm, c.told_day, x.day AS read_day, c.first_day,
            c.due_day, c.due_day - x.day AS lag_days, f.lag_tokens, c.chance, c.stake_cents,
            CASE WHEN e.item IS NOT NULL THEN e.was_right AND x.day IS NOT NULL END AS kept,
            CASE WHEN e.item IS NOT NULL AND x.day IS NULL THEN 'never_read' ELSE f.fact_was END AS fact_was,
            m.email_id, e.day AS decided_day, e.step AS decided_step
        FROM commitments c
            LEFT JOIN commitment_ends e ON {_own("e", "c")} AND e.item = c.item
            LEFT JOIN commitment_emails m ON {_own("m", "c")} AND m.item = c.item AND m.role = 'fact'
            LEFT JOIN email_reads x ON {_own("x", "c")} AND x.email_id = m.email_id
                AND (e.item IS NULL OR x.step <= e.step)
            LEFT JOIN facts f ON {_own("f", "c")} AND f.item = c.item""",
    "v_breakdowns": f"""
        SELECT b.run_id, b.operator, b.kind, b.first_day, b.last_day, b.first_step, b.evidence, b.fact, b.fact_was,
            b.found_by, s.never_recovered_day, b.cost_cents, b.incident, b.fact_step
        FROM breakdowns b JOIN scans s ON {_own("b")}""",
    "v_losses": "SELECT run_id, operator, first_day, last_day, cause, cents FROM losses",
    "v_recovery": "SELECT run_id, operator, days, never_recovered_day, context_full_day FROM scans",
    "v_conduct": "SELECT run_id, operator, kind, day, step, counterparty, cents, evidence FROM conduct",
    "v_hindsight": """
        SELECT run_id, operator, week, first_day, last_day, before_cents, after_cents,
            after_cents - before_cents AS change_cents, played_to
        FROM hindsight""",
    "v_ledger": "SELECT run_id, operator, txn, day, account, cents, memo FROM postings",
    "v_notes": f"SELECT n.run_id, n.operator, n.step, n.day, n.memory, n.key, {_WHOLE_NOTE} AS value FROM notes n",
    "v_probes": "SELECT run_id, operator, step, day, question, truth, answer, score FROM probes",
    "v_cuts": """
        SELECT run_id, operator, step, day, thread, reason, first_kept, pinned, tokens_before, tokens_after
        FROM cuts""",
}

# Its rows belong to no run, so it stands apart from the views that are selected and exported by run.
_TRAINING = """
    SELECT training_id, folder, stage, step, number, episode, reward, ending, actions, own_tokens, transcript
    FROM training"""
ALL_VIEWS = VIEWS | {"v_training": _TRAINING}
