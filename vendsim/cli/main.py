"""The `vendsim` command."""

import pkgutil
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

from vendsim.cli import BAD_INPUT, UNFINISHED, commands
from vendsim.core.errors import InputError, Paused
from vendsim.core.secrets import load_env_file, redact


def _print_version(asked: bool) -> None:
    if asked:
        from importlib import metadata

        print(f"vendsim {metadata.version('vendsim')}")
        raise typer.Exit


def _own_flags(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    """Typer takes the flags that come before a command from this signature."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Does an LLM agent stay coherent over a long job? Try: vendsim run --agent steady --seeds 5",
        no_args_is_help=True,
        pretty_exceptions_enable=False,  # They would print local variables, keys among them.
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_own_flags)
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name.replace("_", "-"))(import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        load_env_file()
        build_app()(prog_name="vendsim")
    except (InputError, Paused) as error:
        print(redact(str(error)), file=sys.stderr)
        sys.exit(UNFINISHED if isinstance(error, Paused) else BAD_INPUT)
