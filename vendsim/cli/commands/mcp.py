import os
import secrets
import socket
from typing import Annotated, Any

import typer

from vendsim.cli import options
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE

TOKEN_VARIABLE = "VENDSIM_MCP_TOKEN"


@options.with_flags(*options.ONE_RUN)
def command(
    agent: Annotated[str, typer.Option(metavar="NAME", help="What to call the client in tables.")] = "mcp",
    *,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="Serve HTTP on loopback, not stdio.")] = None,
    db: options.Db = DEFAULT_STORE,
    **flags: Any,
) -> None:
    """Let an MCP client be the agent of one run. The same command resumes it."""
    from vendsim.cli.output import note
    from vendsim.core.errors import require
    from vendsim.envs.vending.hosting import hosting

    adapter = require("vendsim.adapters.mcp", "mcp")
    request = options.request_from(**flags)
    listener = None if port is None else _listen(port)
    with hosting(db, request, agent) as env:
        if listener is None:
            adapter.serve_stdio(env)
            return
        token = os.environ.get(TOKEN_VARIABLE) or secrets.token_urlsafe()
        shown = f"the one in {TOKEN_VARIABLE}" if os.environ.get(TOKEN_VARIABLE) else token
        note(f"Run {env.run_id} is at http://127.0.0.1:{listener.getsockname()[1]}/mcp\nBearer token: {shown}")
        adapter.serve_http(env, listener, token)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise InputError(f"--port: {port} cannot be used: {error.strerror}.") from None
