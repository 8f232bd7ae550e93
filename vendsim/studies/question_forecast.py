"""What the runs of `tasks` might cost."""

from collections.abc import Sequence

from vendsim.core.model import Usage
from vendsim.envs.questions.task import QuestionTask
from vendsim.models.pricing import prices_for
from vendsim.models.tokens import count_tokens
from vendsim.runner.plan import RunPlan
from vendsim.store.database import Store
from vendsim.store.selection import Selection
from vendsim.studies.forecast import NEW_TOKENS_A_CALL, Forecast, guess, priced, priced_like, total
from vendsim.studies.pilot import spending

OUTPUT_TOKENS_AN_ANSWER = 1000
STEPS_A_QUESTION = 10
ASSUMPTIONS = (
    f"Assumed: a plain answer has {OUTPUT_TOKENS_AN_ANSWER:,} tokens; one in the sandbox takes {STEPS_A_QUESTION} "
    f"steps, each of which adds {NEW_TOKENS_A_CALL} tokens. These are guesses: a reasoning model can write ten times "
    "as much. The judge is not counted."
)


def guess_answers(plans: Sequence[RunPlan]) -> Forecast:
    return total(list(map(_guess_answer, plans)))


def answers_from_pilot(store: Store, plans: Sequence[RunPlan]) -> tuple[Forecast, int] | None:
    """For plans of one agent, mode and domain, from the answers that it has given there, and their number."""
    [config] = plans[0].agents
    task = _task(plans[0])
    query = (
        "SELECT run_id, operator FROM v_answers WHERE status = 'finished' AND agent_hash = :agent AND domain = :domain"
    )
    answered = Selection(
        store, store.table(query, {"agent": task.agent_hash(config), "domain": task.question.domain})[1]
    )
    spent = spending(answered)
    if spent is None:
        return None
    [[calls]] = store.table(f"SELECT COUNT(*) FROM v_model_calls WHERE {answered.condition}")[1]
    whole_pilot = priced_like(spent, prices_for(config.spec), calls, spent.usage, config.spec)
    return whole_pilot.times(len(plans) / len(answered.keys)), len(answered.keys)


def _guess_answer(plan: RunPlan) -> Forecast:
    task = _task(plan)
    spec = plan.agents[0].spec
    first = task.make_env(plan.seed, 1).observe()
    tokens = count_tokens(first.text)
    if task.mode == "plain":
        return priced(1, Usage(prompt=tokens, completion=OUTPUT_TOKENS_AN_ANSWER), prices_for(spec))
    return guess(spec, min(task.steps, STEPS_A_QUESTION), tokens + count_tokens(first.briefing.text))


def _task(plan: RunPlan) -> QuestionTask:
    assert isinstance(plan.task, QuestionTask)
    return plan.task
