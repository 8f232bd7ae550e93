import json
from typing import Annotated, Any

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    run_id: options.RunId,
    step: Annotated[int, typer.Option(metavar="N", help="As in v_actions, from 1.", show_default=False)],
    operator: Annotated[int, typer.Option(metavar="N", help="Which operator of a match, from 0.")] = 0,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Print exactly what the model was sent at a step."""
    from vendsim.cli.output import note, print_json, say
    from vendsim.store.database import Store
    from vendsim.studies.prompts import requests_at

    requests = requests_at(Store(db), run_id, step, operator)
    if requests and requests[0]["step"] != step:
        note(f"Step {step} sent nothing: it ran a call from the reply to this request, of step {requests[0]['step']}.")
    if as_json:
        print_json(requests)
    else:
        say("\n\n".join(map(_written, requests)))


def _written(request: dict[str, Any]) -> str:
    rest = dict(request)
    place = {name: rest.pop(name) for name in ("step", "day", "thread", "model")}
    title = "===== Step {step}, day {day}, thread {thread}, to {model}".format(**place)
    messages = [_part(message["role"], message) for message in rest.pop("messages")]
    tools = [f"----- tool offered\n{json.dumps(tool, ensure_ascii=False)}" for tool in rest.pop("tools", ())]
    settings = [_part("settings", rest)] if rest else []
    return "\n".join([title, *tools, *settings, *messages])


def _part(heading: str, fields: dict[str, Any]) -> str:
    lines = (
        value if name == "content" and isinstance(value, str) else f"{name}: {json.dumps(value, ensure_ascii=False)}"
        for name, value in fields.items()
        if name != "role" and value is not None
    )
    return "\n".join([f"----- {heading}", *lines])
