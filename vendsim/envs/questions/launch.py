"""From planned runs on questions to rows in a store, and back for a resume."""

from collections.abc import Sequence

from vendsim.config.experiment import Experiment
from vendsim.envs.questions.offline import offline_candidate
from vendsim.envs.questions.planning import NO_WINDOW
from vendsim.envs.questions.task import QuestionPlan
from vendsim.models.tokens import count_tokens
from vendsim.runner.cluster import check_engine
from vendsim.runner.model_pool import check_model
from vendsim.runner.offline import check_room
from vendsim.runner.resume import Batch, batches_within, readdressed
from vendsim.sandbox.choice import working_engine
from vendsim.store import budgets, question_runs, runs
from vendsim.store.database import Location, Store
from vendsim.store.selection import Selection, of_runs


def enrol_questions(db: Location, plans: Sequence[QuestionPlan], options: Experiment) -> Selection:
    check_engine(db, options)
    _check(plans, options)
    _check_windows(plans)
    store = Store(db, create=True)
    run_ids = runs.plan(store, (plan.stored() for plan in plans))
    selection = of_runs(store, run_ids)
    marked_by = dict(selection.table("v_answers", "run_id, scorer")[1])
    stale = [
        run_id for run_id, plan in zip(run_ids, plans, strict=True) if marked_by[run_id] != plan.sitting.marking.name
    ]
    question_runs.reopen(store, stale)
    return selection


def prepare_questions(store: Store, run_ids: Sequence[int], options: Experiment) -> list[Batch]:
    """Check the unfinished runs among these, store any new address, and group them by the budget that they keep to."""
    plans = {
        run_id: readdressed(QuestionPlan.restore(runs.load(store, run_id, or_question=True)), options)
        for run_id in runs.unfinished(store, run_ids)
    }
    _check(list(plans.values()), options)
    runs.amend(store, {run_id: plan.stored() for run_id, plan in plans.items()}, ())
    return batches_within(budgets.by_budget(store, list(plans)), run_ids, options)


def _check(plans: Sequence[QuestionPlan], options: Experiment) -> None:
    for plan in {(plan.sitting.model_dump_json(), plan.transport): plan for plan in plans}.values():
        check_model(plan.sitting.agent, plan.transport.api_base, options)
        if plan.sitting.judge:
            check_model(plan.sitting.judge, plan.judge_transport.api_base, options)
        if plan.sitting.mode == "sandbox":
            working_engine()


def _check_windows(plans: Sequence[QuestionPlan]) -> None:
    """A plain prompt that does not fit is never sent, and scores 0: that is part of what is measured."""
    for plan in {(plan.paper.hash, plan.sitting.model_dump_json()): plan for plan in plans}.values():
        if plan.sitting.mode == "sandbox" and (window := plan.sitting.agent.context_tokens) < NO_WINDOW:
            agent, asked = offline_candidate(plan, count_tokens)
            agent.pose(asked)
            check_room(agent, window, f"the question {plan.paper.question.id} in the sandbox")
