"""What can be checked about planned runs for free, before any of them starts."""

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

from vendsim.agents.llm_agent import LlmAgent
from vendsim.agents.notes import Notebook
from vendsim.agents.program import executable_of
from vendsim.agents.services import AgentServices
from vendsim.agents.spec import NO_WINDOW
from vendsim.config.agent import GUEST, AgentConfig
from vendsim.config.experiment import Experiment
from vendsim.config.presets import presets
from vendsim.core.errors import InputError, missing_extra, require
from vendsim.core.model import Prompt, Reply
from vendsim.core.model_settings import ModelSettings, Transport
from vendsim.core.records import Recorder, discard
from vendsim.models.access import check_settings
from vendsim.models.pool import with_embedder
from vendsim.models.pricing import has_price
from vendsim.models.tokens import count_tokens
from vendsim.runner.plan import RunPlan
from vendsim.sandbox.choice import working_engine

_PACKAGES_OF_EXAMPLES = {
    "openai_sdk": ("openai-agents",),
    "langgraph_agent": ("langgraph", "langchain", "langchain-openai"),
}


class NoModel:
    def __init__(self, count: Callable[[str], int]) -> None:
        self._count = count

    def reply(self, prompt: Prompt, purpose: str) -> Reply:
        raise RuntimeError("An offline agent has no model to call.")

    def embed(self, texts: Sequence[str], key: str | None = None) -> list[list[float]]:
        raise RuntimeError("An offline agent has no model to call.")

    def count_tokens(self, text: str) -> int:
        return self._count(text)


def offline_agent(plan: RunPlan, operator: int, count: Callable[[str], int], record: Recorder = discard) -> LlmAgent:
    """A run's model agent with no model behind it, for working out what its prompts hold."""
    env = plan.task.make_env(plan.seed, len(plan.agents))
    services = AgentServices(
        operator=operator, model=NoModel(count), notebook=Notebook(operator, discard), record=record
    )
    agent = plan.task.model_agent(plan.agents[operator].spec, env, services)
    if not isinstance(agent, LlmAgent):
        raise TypeError(f"The agent in {plan.task.title} keeps no window.")
    return agent


def check_models(plans: Sequence[RunPlan], options: Experiment) -> None:
    """Raise `InputError` for a model that could never be called, without calling it."""
    models: dict[tuple[str, Transport], ModelSettings] = {}
    for plan in plans:
        for config in plan.agents:
            models[config.row["settings"], plan.transport] = config.spec
        for settings, transport in plan.task.own_models(plan):
            models[settings.model_dump_json(), transport] = settings
    for (_, transport), settings in models.items():
        for one in with_embedder(settings):
            if one.model:
                _check_model(one, transport.api_base, options)
    if options.budget_kind:
        _warn_of_unseen_costs([config for plan in plans for config in plan.agents])


def _check_example(script: Path) -> None:
    """Its libraries are looked up and not imported, since only the program needs them."""
    for name, packages in _PACKAGES_OF_EXAMPLES.items():
        if script != presets("agents")[name].with_suffix(".py"):
            continue
        for package in packages:
            if not list(distributions(name=package)):
                raise missing_extra(package, "examples")


def check_commands(plans: Sequence[RunPlan]) -> None:
    for command, folder in {(c.spec.command, c.spec.command_folder) for plan in plans for c in plan.agents}:
        if command:
            _check_example(Path(folder or "", command[-1]))
            require("vendsim.agents.mcp_server", "mcp")
            if not Path(folder or "").is_dir():
                raise InputError(f"command_folder: {folder}, where {command[0]} is to run, is not a folder.")
            if not executable_of(command, Path(folder or "")):
                raise InputError(f"command: {command[0]} is no program in {folder} or on the PATH.")


def check_sandbox(plans: Sequence[RunPlan]) -> None:
    if any(config.spec.sandbox for plan in plans for config in plan.agents):
        working_engine()


def check_windows(plans: Sequence[RunPlan]) -> None:
    """A window must have room for more than the start of the prompt, which no cut drops."""
    kinds = {(plan.task.hash, *(config.hash for config in plan.agents)): plan for plan in plans}
    for plan in kinds.values():
        for operator, config in enumerate(plan.agents):
            window = config.spec.context_tokens
            if config.spec.code or window >= NO_WINDOW:
                continue
            fixed = _fixed_tokens(plan, operator)
            if fixed >= window:
                memory = f" with memory {config.memory}" if config.memory else ""
                raise InputError(
                    f"--context: a window of {window:,} tokens cannot hold the fixed prompt of the agent "
                    f"{config.name}{memory}, in {plan.task.title}, which takes {fixed:,} with its tools. "
                    "Give a larger --context, or context_tokens in the agent's file."
                )


def _warn_of_unseen_costs(configs: Sequence[AgentConfig]) -> None:
    unseen = [config for config in configs if config.spec.code not in (None, GUEST) and not config.scripted]
    for name in dict.fromkeys(config.name for config in unseen if not config.spec.model):
        logging.getLogger("vendsim").warning(
            "The budget cannot hold for %s: it has no `model`, so vendsim sees none of its calls, and its cost is "
            "unknown. Give it one, and have it call the run's own endpoint.",
            name,
        )


def _check_model(settings: ModelSettings, api_base: str | None, options: Experiment) -> None:
    check_settings(settings, api_base)
    if options.budget and not has_price(settings):
        raise InputError(
            f"--budget: no price is known for {settings.model}, so dollars cannot be counted. Give it "
            "`prices: {input: 3, output: 15}` (dollars a million tokens) in the agent's file, or a --token-budget."
        )


def _fixed_tokens(plan: RunPlan, operator: int) -> int:
    # A user's memory that cannot be made fails its own runs, before any call and with its traceback stored.
    with suppress(Exception, SystemExit):
        agent = offline_agent(plan, operator, count_tokens)
        agent.open()
        return agent.conversation.prompt().tokens or 0
    return 0
