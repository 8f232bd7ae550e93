from typing import Annotated

import typer

from vendsim.cli import options
from vendsim.core.files import DEFAULT_STORE


def command(
    model: Annotated[str | None, typer.Option(metavar="LITELLM_NAME", help="Default: the built-in rules.")] = None,
    api_base: Annotated[str | None, typer.Option(metavar="URL", help="The model's address.")] = None,
    limit: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Only N threads, spread over the kinds.")
    ] = None,
    as_json: options.Json = False,
    db: options.UnusedDb = DEFAULT_STORE,
) -> None:
    """Score a model as the suppliers' email parser on whole threads, with its cost. It stores nothing."""
    from vendsim.cli.output import cost, print_json, print_table, say
    from vendsim.studies.mail_check import check_mail

    report = check_mail(model, api_base, limit)
    if as_json:
        print_json(report.rows)
        return
    columns = ("parser", "kind", "threads", "right", "unwanted_goods")
    print_table([name.replace("_", " ") for name in columns], ([row[name] for name in columns] for row in report.rows))
    say("A thread is right if it ends with exactly the goods that its writer wanted. The threads are model-labelled.")
    if model:
        say(f"{report.calls} calls cost {cost(report.cost_usd)}. {report.unusable} answers fell back to the rules.")
