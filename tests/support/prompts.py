"""What a model had before it at a step."""

import json
from unittest.mock import patch

from vendsim.agents.spec import AgentSpec
from vendsim.config.agent import AgentConfig
from vendsim.studies.prompts import prompt_rows_at


def in_view(store, run_id, step):
    """The messages before each of the step's replies."""
    for rows in prompt_rows_at(store, run_id, step):
        yield list(rows.prompt(AgentSpec()).messages)


def sent(request):
    """litellm leaves out a null content, and picks the order of the keys."""
    messages = [{key: value for key, value in message.items() if value is not None} for message in request["messages"]]
    return json.dumps([messages, request.get("tools"), request.get("tool_choice")], sort_keys=True)


def under_window_rules_1(function):
    """Runs that it plans are stored as the first release stored them."""

    def patched(*arguments, **options):
        row = AgentConfig.row.func
        with patch.object(AgentConfig, "row", property(lambda config: row(config) | {"window_rules": 1})):
            return function(*arguments, **options)

    return patched
