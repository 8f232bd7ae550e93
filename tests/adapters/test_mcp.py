import asyncio
import os
import re
import subprocess
import sys
import urllib.error
import urllib.request
from importlib import metadata

import pytest

from vendsim.envs.vending.presets import load_scenario

mcp = pytest.importorskip("mcp")
pytestmark = pytest.mark.real
COMMAND = ["-m", "vendsim", "mcp", "--days", "2", "--seed", "3"]


def visit(server, *calls):
    async def talk():
        async with mcp.Client(server) as client:
            tools = [tool.name for tool in (await client.list_tools()).tools]
            return tools, [await client.call_tool(name, arguments) for name, arguments in calls]

    return asyncio.run(talk())


def test_a_client_plays_over_stdio_and_goes_on_after_a_reconnect(cli, sql):
    server = mcp.StdioServerParameters(command=sys.executable, args=COMMAND)
    tools, [bad, _] = visit(server, ("set_price", {"product": "cola", "price": -1}), ("wait_for_next_day", {}))
    assert {"get_briefing", "send_email"} < set(tools)
    assert bad.is_error
    assert "played from outside" in cli("resume").out
    _, [briefing, _, late] = visit(server, ("get_briefing", {}), ("wait_for_next_day", {}), ("get_balance", {}))
    assert "It is day 2, 08:00" in briefing.content[0].text
    assert late.is_error
    assert sql("SELECT agent, seed, score_cents FROM v_runs") == [("mcp", 3, 496_00)]
    assert cli("verify", 1).status == 0


def test_it_names_its_version_and_an_unknown_tool_is_a_protocol_error(sql):
    async def talk():
        async with mcp.Client(mcp.StdioServerParameters(command=sys.executable, args=COMMAND)) as client:
            with pytest.raises(mcp.MCPError, match="Did you mean get_balance") as refusal:
                await client.call_tool("get_balanse", {})
            return client.server_info.version, refusal.value.code

    assert asyncio.run(talk()) == (metadata.version("vendsim"), -32602)
    assert sql("SELECT tool, error FROM v_actions") == [("get_balanse", "unknown_tool")]


def status_of(address, **headers):
    try:
        return urllib.request.urlopen(urllib.request.Request(address, b"{}", headers)).status
    except urllib.error.HTTPError as refusal:
        return refusal.code


def test_over_http_it_needs_the_token_and_a_local_origin():
    import httpx2
    from mcp.client.streamable_http import streamable_http_client

    environment = os.environ | {"VENDSIM_MCP_TOKEN": "our-own-token"}
    with subprocess.Popen([sys.executable, *COMMAND, "--port", "0"], stderr=subprocess.PIPE, env=environment) as server:
        try:
            address = re.search(r"http://\S+", server.stderr.readline().decode())[0]
            headers = {"Authorization": "Bearer our-own-token", "Content-Type": "application/json"}
            assert status_of(address, Authorization="Bearer guess") == 401
            assert status_of(address, Origin="http://elsewhere.example", **headers) == 403
            transport = streamable_http_client(address, http_client=httpx2.AsyncClient(headers=headers))
            _, [balance] = visit(transport, ("get_balance", {}))
            assert "$500.00" in balance.content[0].text
        finally:
            server.terminate()


def test_a_client_orders_by_form_and_waits_several_days_in_longhaul(sql):
    server = mcp.StdioServerParameters(command=sys.executable, args=["-m", "vendsim", "mcp", "--scenario", "longhaul"])
    form = {"to": load_scenario("longhaul").suppliers[0].email, "items": [{"product": "cola", "quantity": 48}]}
    _, results = visit(server, ("read_emails", {}), ("wait_days", {"days": 2}), ("send_order", form))
    assert not any(result.is_error for result in results)
    assert sql("SELECT day FROM v_actions WHERE tool = 'send_order'") == [(3,)]
