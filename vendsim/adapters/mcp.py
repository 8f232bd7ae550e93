"""`vendsim mcp`: the shop over the Model Context Protocol, for a client that the user starts."""

import socket

import anyio
from mcp.server.stdio import stdio_server

from vendsim.agents.mcp_server import http_server, server_for
from vendsim.envs.vending.hosting import SoloEnv


def serve_stdio(env: SoloEnv) -> None:
    async def serve() -> None:
        server = server_for(env)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(serve)


def serve_http(env: SoloEnv, listener: socket.socket, token: str) -> None:
    http_server(env, token).run([listener])
