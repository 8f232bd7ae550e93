from pathlib import Path
from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE, write_whole


def command(
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="Where to write them.")] = Path("questions.jsonl"),
    size: Annotated[
        list[str] | None,
        typer.Option(metavar="page|month|year|five-years", help="Of the documents. May repeat. Default: page, month."),
    ] = None,
    count: Annotated[int, typer.Option(min=1, max=10_000, help="Questions of each size.")] = 12,
    seed: Annotated[int, typer.Option(help="Another seed gives other shops.")] = 0,
    db: options.UnusedDb = DEFAULT_STORE,
) -> None:
    """Generate questions for `tasks` from a simulated shop's mail and books."""
    from vendsim.cli.output import say
    from vendsim.core.text import plural
    from vendsim.studies.shop_questions import DAYS, shop_questions

    sizes = list(dict.fromkeys(size or ("page", "month")))
    if unknown := [name for name in sizes if name not in DAYS]:
        raise InputError(f"--size: {unknown[0]!r} must be one of {', '.join(DAYS)}.")
    lines = [question.model_dump_json() + "\n" for name in sizes for question in shop_questions(name, count, seed)]
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        write_whole(out, "".join(lines))
    except OSError as error:
        raise InputError(f"--out: {out} cannot be written: {error.strerror}.") from None
    say(f"Wrote {plural(len(lines), 'question')} to {out}. Next: vendsim tasks {out} --model MODEL")
