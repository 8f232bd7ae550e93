from enum import StrEnum
from typing import Annotated

import typer


class Kind(StrEnum):
    scenario = "scenario"
    agent = "agent"
    experiment = "experiment"
    memory = "memory"


_HOW_TO_RUN = {
    Kind.scenario: "--scenario {} --agent steady",
    Kind.agent: "--agent {} --model MODEL",
    Kind.experiment: "{}",
    Kind.memory: "--memory {} --model MODEL",
}


def command(
    kind: Annotated[Kind, typer.Argument(show_default=False)],
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="NAME.yaml, or NAME.py for a memory.", show_default=False)
    ],
    preset: Annotated[
        str | None, typer.Option("--from", metavar="PRESET", help="Default: the scenario vb1, or the agent default.")
    ] = None,
) -> None:
    """Copy a preset to start from, with a schema for your editor. It never overwrites."""
    import shlex

    from vendsim.cli.output import say
    from vendsim.experiment.planning.starters import write_starter

    for path in write_starter(kind.value, file, preset):
        say(f"Wrote {path}")
    say(f"Edit it, then: vendsim run {_HOW_TO_RUN[kind].format(shlex.quote(file))}")
