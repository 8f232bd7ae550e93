"""What a model had before it at a step."""

import json

from vendsim.agents.window import CurrentStep, Window
from vendsim.core.records import discard
from vendsim.studies.prompts import prompt_rows_at


def in_view(store, run_id, step):
    """The messages before each of the step's replies."""
    for rows in prompt_rows_at(store, run_id, step):
        window = Window(rows.reply.thread, CurrentStep(rows.reply.operator), len, discard)
        window.restore(rows.messages, rows.cuts)
        yield window.messages()


def sent(request):
    """litellm leaves out a null content, and picks the order of the keys."""
    messages = [{key: value for key, value in message.items() if value is not None} for message in request["messages"]]
    return json.dumps([messages, request.get("tools"), request.get("tool_choice")], sort_keys=True)
