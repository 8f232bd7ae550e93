"""The `vendsim` command."""

import copy
import io
import pkgutil
import signal
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperOption

from vendsim.cli import BAD_INPUT, UNFINISHED, commands
from vendsim.core.errors import InputError, Paused
from vendsim.core.secrets import load_env_file, redact


class _StrictCommand(TyperCommand):
    """Typer keeps the last value of a flag that takes one, and drops the others without a word."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        single = [p for p in self.params if isinstance(p, TyperOption) and not p.multiple and not p.is_flag]
        collector = copy.copy(self)
        collector.params = [_collecting(p) if p in single else p for p in self.params]
        given, _, _ = collector.make_parser(ctx).parse_args(list(args))
        for option in single:
            values = list(dict.fromkeys(given.get(str(option.name), ())))
            if len(values) > 1 and not ctx.resilient_parsing:
                # Not the values themselves, since the address of a store may hold a password.
                raise InputError(f"{option.opts[0]} takes one value, and was given {len(values)}. Give it once.")
        return super().parse_args(ctx, args)


def _collecting(option: Any) -> Any:
    twin = copy.copy(option)
    twin.multiple = True
    return twin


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
        command = import_module(f"{commands.__name__}.{module.name}").command
        app.command(module.name.replace("_", "-"), cls=_StrictCommand)(command)
    return app


def _escape_what_cannot_be_printed() -> None:
    """Output that is redirected on Windows is cp1252, which lacks the arrows and emoji that models write."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def main() -> None:
    _escape_what_cannot_be_printed()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        load_env_file()
        build_app()(prog_name="vendsim")
    except (InputError, Paused) as error:
        from vendsim.cli.output import note

        note(redact(str(error)))  # It may quote a file, or a run that came from elsewhere.
        sys.exit(UNFINISHED if isinstance(error, Paused) else BAD_INPUT)
