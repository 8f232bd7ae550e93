"""The source of an outside program that asks its model, and then waits a day."""

PROGRAM = """
import json, os, subprocess, sys, time, urllib.request
from pathlib import Path

def post(url, key, body):
    headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json", "Accept": "application/json"}
    return json.load(urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)))

def call(name):
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name}}
    return post(os.environ["VENDSIM_MCP_URL"], os.environ["VENDSIM_MCP_TOKEN"], body)["result"]["content"][0]["text"]

print("Keys:", os.environ["OPENAI_API_KEY"], os.environ.get("ANTHROPIC_API_KEY"))
diary = Path(os.environ["VENDSIM_FOLDER"], "diary")
messages = [{"role": "user", "content": call("get_briefing")}]
while "run has ended" not in messages[-1]["content"]:
    days = len(diary.read_text()) if diary.exists() else 0
    if days == 2 and Path("trouble").exists():
        exec(Path("trouble").read_text())
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    answer = post(url, os.environ["OPENAI_API_KEY"], {"messages": messages})
    diary.write_text("x" * (days + 1))
    messages += [answer["choices"][0]["message"], {"role": "user", "content": call("wait_for_next_day")}]
print("Days:", len(diary.read_text()))
"""
