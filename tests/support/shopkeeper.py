"""A provider's policy that fills a window quickly. It answers from the request alone, so a fork can repeat it."""

import json
import re

from tests.support.provider import call, says

SMALL_WINDOW = {"context": 2800, "days": 8}


def day_in(request):
    return int(re.findall(r"Day (\d+), \w+ \d{4}", json.dumps(request["messages"]))[-1])


def tools_in(request):
    return [tool["function"]["name"] for tool in request.get("tools", ())]


def busy(request):
    tools = tools_in(request)
    if not tools or request.get("tool_choice") == "none":
        return says(text=f"All is well after {len(json.dumps(request['messages']))} characters.")
    if "end_run" in tools:
        return says(call("collect_cash")) if request["messages"][-1]["role"] == "user" else says(call("end_run"))
    day = day_in(request)
    work = [call("web_search", query=f"wholesale café prices {day}")]
    if "write_scratchpad" in tools:
        work.append(call("write_scratchpad", text=f"Note {day}"))
    if "run_sub_agent" in tools:
        work += [call("run_sub_agent", instructions="Collect."), call("chat_with_sub_agent", question="Done?")]
    return says(*work, call("wait_for_next_day")) | {"reasoning_content": f"Thinking on day {day}."}
