"""One run on a question, from wherever the store left it: first the answer, then its mark."""

import json

from vendsim.agents.llm_agent import AgentServices, LlmAgent
from vendsim.agents.memory.computer import SANDBOX
from vendsim.agents.notes import Notebook
from vendsim.core import plugins
from vendsim.core.agent import Action, Observation, Outcome
from vendsim.core.errors import INTERRUPTED, Paused
from vendsim.core.model import ContextOverflow, Message, Model, Prompt
from vendsim.core.records import ActionRecord, CutRecord, MessageRecord, ModelCallRecord, NoteRecord
from vendsim.core.text import clean, shorten
from vendsim.envs.questions import scoring
from vendsim.envs.questions.capabilities import used_by
from vendsim.envs.questions.domains import plain_prompt
from vendsim.envs.questions.env import QuestionEnv
from vendsim.envs.questions.extraction import without_thinking
from vendsim.envs.questions.task import QuestionPlan
from vendsim.models.cache import CallCache
from vendsim.runner.model_pool import ModelPool
from vendsim.store.journal import Journal
from vendsim.store.records.questions import AnswerRecord, ScoreRecord

LONGEST_ANSWER = 200_000


class Candidate:
    def __init__(self, plan: QuestionPlan, journal: Journal, models: ModelPool) -> None:
        self._plan, self._journal, self._models = plan, journal, models
        self._question, self._sitting = plan.paper.question, plan.sitting
        self._actions, self._messages = journal.read(ActionRecord), journal.read(MessageRecord)
        self._steps = len(self._actions)
        self._meter = CallCache(0, journal.save_now, journal.read(ModelCallRecord, after_step=self._steps))

    def play(self) -> None:
        if not self._journal.read(AnswerRecord):
            model = self._models.metered(self._meter, self._sitting.agent, self._plan.transport)
            (self._answer_plainly if self._sitting.mode == "plain" else self._answer_in_sandbox)(model)
        self._mark(*self._journal.read(AnswerRecord))

    def _answer_plainly(self, model: Model) -> None:
        prompt = plain_prompt(self._question)
        tokens = model.count_tokens(prompt)
        self._meter.begin(1)
        try:
            if tokens > self._sitting.agent.context_tokens:
                raise ContextOverflow
            reply = model.reply(Prompt([Message("user", prompt)], tokens=tokens), "agent")
            tokens += reply.usage.completion or model.count_tokens(reply.message.text)
            answer, ending = clean(without_thinking(reply.message.text)), "replied"
        except ContextOverflow:
            answer, ending = "", "too_long"
        self._journal.record(AnswerRecord(0, answer[-LONGEST_ANSWER:], ending, 1, tokens))
        self._journal.commit()

    def _answer_in_sandbox(self, model: Model) -> None:
        journal, spec = self._journal, self._sitting.agent
        notebook = Notebook(0, journal.record, journal.read(NoteRecord))
        env = QuestionEnv(self._question, self._sitting.steps, spec.sandbox, notebook.section(SANDBOX), self._steps)
        observation = env.observe()
        agent = LlmAgent(spec, observation.briefing, {}, self._harness(model, notebook))
        agent.restore(self._messages, journal.read(CutRecord))
        if not self._steps:
            agent.pose(observation)
        while not observation.outcome:
            observation = self._step(env, agent)
            notebook.save(observation.step, observation.day)
            if observation.outcome:
                journal.record(self._summary(env.answer, observation.outcome, agent))
            journal.commit()

    def _harness(self, model: Model, notebook: Notebook) -> AgentServices:
        def record(row: tuple[object, ...]) -> None:
            self._journal.record(row)
            if isinstance(row, MessageRecord):
                self._messages.append(row)

        return AgentServices(0, model, notebook, record)

    def _step(self, env: QuestionEnv, agent: LlmAgent) -> Observation:
        if self._models.stop.is_set():
            raise Paused(INTERRUPTED)
        self._meter.begin(env.observe().step + 1)
        observation = env.step(action := agent.act(env.observe()))
        agent.observe(observation)
        self._actions.append(_row(action, observation))
        self._journal.record(self._actions[-1])
        return observation

    def _summary(self, answer: str, outcome: Outcome, agent: LlmAgent) -> AnswerRecord:
        tools = (agent.conversation.prompt().tokens or 0) - agent.conversation.window.tokens
        read = sum(message.tokens for message in self._messages if message.role != "assistant")
        written = sum(action.output_tokens for action in self._actions)
        used = [used_by(action.tool, json.loads(action.arguments)) for action in self._actions]
        counts = map(sum, zip(*used, strict=True))
        return AnswerRecord(0, answer[-LONGEST_ANSWER:], outcome.reason, len(used), tools + read + written, *counts)

    def _mark(self, answer: AnswerRecord) -> None:
        marking, number = self._sitting.marking, len(self._journal.read(ScoreRecord)) + 1
        self._meter.begin(answer.steps + number)
        if marking.scorer:
            mark = scoring.score_with(
                plugins.load_function(marking.scorer, scoring.SCORER), self._question, answer.answer
            )
        else:
            mark = scoring.score_answer(self._question, answer.answer, self._judge())
        self._journal.record(ScoreRecord(0, number, marking.name, *mark))
        self._journal.commit({0: Outcome(answer.ending, 0)})

    def _judge(self) -> Model | None:
        settings = self._sitting.judge
        return self._models.metered(self._meter, settings, self._plan.judge_transport) if settings else None


def _row(action: Action, observation: Observation) -> ActionRecord:
    when = (observation.step, observation.day, 0)
    call = (action.thread, action.tool and clean(shorten(action.tool, 200)), json.dumps(action.arguments))
    result = (clean(observation.text), observation.error, action.handled is not None)
    return ActionRecord(0, *when, *call, *result, action.messages, action.output_tokens, action.ends_run)
