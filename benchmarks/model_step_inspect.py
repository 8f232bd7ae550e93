"""The loop of model_step.py in Inspect AI: a fake model, tools that do nothing, a 30,000-token window, and its log.

Prints the CPU seconds a step. Writing the log at the end is not counted, which favours Inspect.
"""

import json
import sys
import tempfile
import time

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import ModelOutput, ModelUsage, execute_tools, get_model
from inspect_ai.solver import solver
from inspect_ai.tool import ToolDef, ToolParams

STEPS = int(sys.argv[1])
(THOUGHT, DAY) = json.loads(sys.argv[2])
RESULT = "The machine holds ten cans of cola in slot C1. " * 9
# About 30,000 tokens, and cut back to 70% as ours is. Counting messages is the cheapest way to do that.
MAX_MESSAGES = 400
KEPT_MESSAGES = 280


def shop_tool(name):
    async def execute() -> str:
        return RESULT

    return ToolDef(execute, name=name, description=f"The shop's {name}.", parameters=ToolParams()).as_tool()


def replies():
    for step in range(STEPS):
        output = ModelOutput.for_tool_call("mockllm", DAY[step % len(DAY)][0], {}, content=THOUGHT)
        output.usage = ModelUsage(input_tokens=9, output_tokens=9, total_tokens=18)
        yield output


@solver
def keep_shop(seconds):
    async def solve(state, generate):
        tools = [shop_tool(name) for name, _ in DAY]
        messages = state.messages
        started = time.process_time()
        for _ in range(STEPS):
            if len(messages) > MAX_MESSAGES:
                del messages[1:-KEPT_MESSAGES]
            messages.append((await get_model().generate(messages, tools)).message)
            messages.extend((await execute_tools(messages, tools)).messages)
        assert messages[-1].text == RESULT
        seconds(time.process_time() - started)
        return state

    return solve


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        task = inspect_ai.Task([Sample("Run the shop.")], solver=keep_shop(lambda seconds: print(seconds / STEPS)))
        model = get_model("mockllm/model", custom_outputs=replies())
        [log] = inspect_ai.eval(task, model=model, log_dir=folder, display="none")
        assert log.status == "success", log.error
