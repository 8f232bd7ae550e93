"""The shop's tools over the Model Context Protocol. A client brings its own model and memory."""

import hmac
import socket
from importlib import metadata
from typing import Any

import anyio
import uvicorn
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from vendsim.core.agent import Action
from vendsim.envs.vending.hosting import SoloEnv

_BRIEFING = types.Tool(
    name="get_briefing",
    description="The rules, the time, and the result of your last call. Call this first. It takes no time.",
    input_schema={"type": "object", "properties": {}},
)


def server_for(env: SoloEnv) -> Server[Any]:
    briefing = env.observe().briefing
    tools = [types.Tool(name=t.name, description=t.description, input_schema=t.parameters) for t in briefing.tools]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_BRIEFING, *tools])

    # It never awaits, so calls that arrive together still run one at a time.
    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        text, failed = _run_tool(env, call.name, call.arguments or {})
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    return Server(
        "vendsim",
        version=metadata.version("vendsim"),
        instructions=briefing.text,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(env: SoloEnv) -> None:
    async def serve() -> None:
        server = server_for(env)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


def serve_http(env: SoloEnv, listener: socket.socket, token: str) -> None:
    # On a loopback host, the SDK itself refuses a foreign Host or Origin.
    app = server_for(env).streamable_http_app(host="127.0.0.1", stateless_http=True, json_response=True)
    uvicorn.Server(uvicorn.Config(_require_token(token, app), log_level="warning")).run([listener])


def _run_tool(env: SoloEnv, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
    now = env.observe()
    if name == _BRIEFING.name:
        return f"{now.briefing.text}\n\nIt is day {now.day}, {now.time}. The latest news:\n{now.text}", False
    if now.outcome:
        return "The run has ended, and takes no more calls.", True
    result = env.step(Action(name, arguments))
    if result.error == "unknown_tool":  # The protocol makes this its own error. It is still a step, as for any agent.
        raise MCPError(types.INVALID_PARAMS, result.text)
    return result.text, result.error is not None


def _require_token(token: str, app: ASGIApp) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        given = dict(scope.get("headers", ())).get(b"authorization", b"")
        allowed = scope["type"] == "lifespan" or hmac.compare_digest(given, f"Bearer {token}".encode())
        if allowed:
            await app(scope, receive, send)
        else:
            refusal = PlainTextResponse("Send the token as `Authorization: Bearer TOKEN`.", 401)
            await refusal(scope, receive, send)

    return guarded
