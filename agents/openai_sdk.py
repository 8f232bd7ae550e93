"""An agent on the OpenAI Agents SDK: vendsim run --agent openai_sdk --model MODEL"""

import asyncio
import os

os.environ["OPENAI_AGENTS_DISABLE_TRACING"] = "true"  # Left on, the SDK sends each trace to OpenAI.

from agents.mcp import MCPServerStreamableHttp
from agents.run import CallModelData, ModelInputData
from openai import AsyncOpenAI

from agents import Agent, OpenAIChatCompletionsModel, RunConfig, Runner

ITEMS_IN_VIEW = 60
NO_LIMIT = 10**9  # The SDK stops at 10 turns unless it is told otherwise.


def latest(call: CallModelData[None]) -> ModelInputData:
    """The SDK keeps the whole history, which a year would outgrow. The cut falls where a reply begins."""
    first, *items = call.model_data.input
    starts = [at + 1 for at, item in enumerate(items[:-1]) if is_result(item) and not is_result(items[at + 1])]
    start = max((at for at in starts if at <= len(items) - ITEMS_IN_VIEW), default=0)
    return ModelInputData([first, *items[start:]], call.model_data.instructions)


def is_result(item: dict) -> bool:
    return item.get("type") == "function_call_output"


async def main() -> None:
    address = {
        "url": os.environ["VENDSIM_MCP_URL"],
        "headers": {"Authorization": f"Bearer {os.environ['VENDSIM_MCP_TOKEN']}"},
    }
    async with MCPServerStreamableHttp(address, cache_tools_list=True, client_session_timeout_seconds=None) as shop:
        # The client finds the run's endpoint in OPENAI_BASE_URL. That serves Chat Completions, not Responses.
        model = OpenAIChatCompletionsModel("vendsim", AsyncOpenAI())
        agent = Agent(name="Operator", model=model, mcp_servers=[shop])
        while True:  # The SDK ends its loop at any reply that calls no tool.
            briefing = (await shop.call_tool("get_briefing", {})).content[0].text
            if "The run has ended" in briefing:
                return
            await Runner.run(agent, briefing, max_turns=NO_LIMIT, run_config=RunConfig(call_model_input_filter=latest))


asyncio.run(main())
