from enum import StrEnum
from typing import Annotated

import typer

from vendsim.cli import options


class StarterKind(StrEnum):
    scenario = "scenario"
    agent = "agent"
    experiment = "experiment"
    memory = "memory"
    recipe = "recipe"


_HOW_TO_RUN = {
    StarterKind.scenario: "run --scenario {} --agent steady",
    StarterKind.agent: "run --agent {} --model MODEL",
    StarterKind.experiment: "run {}",
    StarterKind.memory: "check-memory {0} && vendsim run --memory {0} --model MODEL",
    StarterKind.recipe: "train --recipe {}",
}


def command(
    kind: Annotated[
        StarterKind, typer.Argument(help="scenario, agent, experiment, memory or recipe.", show_default=False)
    ],
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="NAME.yaml, or NAME.py for a memory.", show_default=False)
    ],
    preset: Annotated[
        str | None, typer.Option("--from", metavar="PRESET", help="Default: vb1, default or cpu, by the kind.")
    ] = None,
    db: options.UnusedDb = "",
) -> None:
    """Copy a preset to start from, with a schema for your editor. It never overwrites."""
    import shlex

    from vendsim.cli.output import say
    from vendsim.cli.starters import write_starter

    for path in write_starter(kind.value, file, preset):
        say(f"Wrote {path}")
    say(f"Edit it, then: vendsim {_HOW_TO_RUN[kind].format(shlex.quote(file))}")
