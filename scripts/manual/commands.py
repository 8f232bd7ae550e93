"""Every command and flag, from the commands' own help."""

from collections.abc import Iterator
from typing import Any

import typer.main

from scripts.manual.markdown import described, table
from vendsim.cli.main import build_app

_INTRODUCTION = """\
# Commands

`vendsim COMMAND --help` prints the same facts, and `vendsim --version` prints the version. A flag marked `...` may be
given several times. [Running experiments](../experiments.md) explains the flags that choose and run experiments."""


def page() -> Iterator[str]:
    commands = typer.main.get_command(build_app()).commands
    yield _INTRODUCTION
    yield table(["Command", "What it does"], [(f"[`{name}`](#{name})", one.help) for name, one in commands.items()])
    for name, command in commands.items():
        yield f"## {name}"
        yield command.help
        shown = [parameter for parameter in command.params if not parameter.hidden]
        yield table(["Argument or flag", "Meaning"], [(_usage(one), _meaning(name, one)) for one in shown])


def _usage(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return f"`{parameter.metavar or parameter.name.upper()}`"
    value = "" if parameter.is_flag else f" {parameter.metavar or 'N'}"
    return f"`{', '.join(parameter.opts)}{value}{' ...' if parameter.multiple else ''}`"


def _meaning(command: str, parameter: Any) -> str:
    text = described(f"{command} {parameter.opts[0]}", parameter.help)
    if parameter.default is None or parameter.default is False or "Default" in text:
        return text
    return f"{text} Default: `{parameter.default}`."
