"""An agent on LangGraph: vendsim run --agent langgraph_agent --model MODEL"""

import asyncio
import os

os.environ["LANGSMITH_TRACING"] = "false"
os.environ["LANGCHAIN_TRACING_V2"] = "false"
os.environ["FASTMCP_CHECK_FOR_UPDATES"] = "off"

from fastmcp import Client
from langchain.mcp import MCPAdapter
from langchain_core.messages import RemoveMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition

REPLIES_IN_VIEW = 30
NO_LIMIT = 10**9  # LangGraph stops at about 10,000 steps unless it is told otherwise.


async def main() -> None:
    shop = Client(os.environ["VENDSIM_MCP_URL"], auth=os.environ["VENDSIM_MCP_TOKEN"])
    async with shop, MCPAdapter(shop) as adapter:
        tools = await adapter.list_tools()
        # It finds the run's endpoint in OPENAI_BASE_URL. That serves Chat Completions, not Responses.
        model = ChatOpenAI(model="vendsim", use_responses_api=False).bind_tools(tools)

        async def think(state: MessagesState) -> MessagesState:
            briefing, *history = state["messages"]
            replies = [at for at, message in enumerate(history) if message.type == "ai"]
            start = min(replies[-REPLIES_IN_VIEW:], default=0)
            reply = await model.ainvoke([briefing, *history[start:]])
            return {"messages": [*(RemoveMessage(message.id) for message in history[:start]), reply]}

        graph = StateGraph(MessagesState)
        graph.add_node("think", think)
        graph.add_node("tools", ToolNode(tools, handle_tool_errors=True))
        graph.add_edge(START, "think")
        graph.add_conditional_edges("think", tools_condition)
        graph.add_edge("tools", "think")
        agent = graph.compile()
        while True:  # The graph ends at any reply that calls no tool.
            briefing = (await shop.call_tool("get_briefing")).content[0].text
            if "The run has ended" in briefing:
                return
            await agent.ainvoke({"messages": [("user", briefing)]}, {"recursion_limit": NO_LIMIT})


asyncio.run(main())
