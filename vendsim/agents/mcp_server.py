"""An environment's tools over the Model Context Protocol. A client brings its own model and memory."""

import hmac
from importlib import metadata
from typing import Any, Protocol

import anyio
import uvicorn
from mcp import MCPError, types
from mcp.server.lowlevel import Server
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from vendsim.core.agent import Action, Observation

_BRIEFING = types.Tool(
    name="get_briefing",
    description="The rules, the time, and the result of your last call. Call this first. It takes no time.",
    input_schema={"type": "object", "properties": {}},
)


class Seat(Protocol):
    """One agent's side of an environment."""

    def observe(self) -> Observation: ...

    def step(self, action: Action) -> Observation: ...


def server_for(env: Seat) -> Server[Any]:
    briefing = env.observe().briefing
    tools = [types.Tool(name=t.name, description=t.description, input_schema=t.parameters) for t in briefing.tools]

    async def list_tools(*_: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_BRIEFING, *tools])

    one_at_a_time = anyio.Lock()

    async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        async with one_at_a_time:
            text, failed = await anyio.to_thread.run_sync(_run_tool, env, call.name, call.arguments or {})
        return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)

    return Server(
        "vendsim",
        version=metadata.version("vendsim"),
        instructions=briefing.text,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def http_server(env: Seat, token: str) -> uvicorn.Server:
    # On a loopback host, the SDK itself refuses a foreign Host or Origin.
    app = server_for(env).streamable_http_app(host="127.0.0.1", stateless_http=True, json_response=True)
    config = uvicorn.Config(
        _require_token(token, app), log_level="warning", log_config=None, timeout_graceful_shutdown=1
    )
    return uvicorn.Server(config)


def _run_tool(env: Seat, name: str, arguments: dict[str, Any]) -> tuple[str, bool]:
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
