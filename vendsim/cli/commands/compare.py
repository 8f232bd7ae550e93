from typing import Annotated

from vendsim.cli import options
from vendsim.cli.options import Many, option
from vendsim.core.errors import InputError
from vendsim.core.files import DEFAULT_STORE


def command(
    by: Annotated[
        Many, option("COLUMN", "Such as memory or scenario.daily_fee. May repeat. Default: each axis that varies.")
    ] = None,
    baseline: Annotated[Many, option("VALUE", "Test each group against the one with this value, such as none.")] = None,
    file_format: Annotated[str | None, option("table|markdown|latex|csv", "Default: table.", "--format")] = None,
    table: Annotated[str | None, option("groups|differences|effects|losses", "Only this table.")] = None,
    label: Annotated[Many, option("OLD=NEW", "Rename a value, a column or an arm. May repeat.")] = None,
    experiment: options.Experiment = None,
    everything: options.All = False,
    where: options.Where = None,
    as_json: options.Json = False,
    db: options.Db = DEFAULT_STORE,
) -> None:
    """Compare groups of runs, paired by seed: their scores, whether they really differ, and the effect of each axis."""
    from vendsim.analysis.comparison import compare
    from vendsim.cli.comparison import print_comparison
    from vendsim.cli.loss_pages import work_out_losses
    from vendsim.report.comparison_tables import check_format

    if as_json and file_format:
        raise InputError("Give --json or --format, not both.")
    check_format(file_format or "table")
    if label and (as_json or file_format == "csv"):
        raise InputError("--label does not go with JSON or CSV, which hold the values as they are stored.")
    if as_json and not by and table != "effects":
        by = ["agent"]
    selection = options.select(db, experiment, everything, where)
    comparison = compare(selection, by or (), baseline or (), options.new_names_in(label))
    if table == "losses" or not (table or as_json or file_format == "csv"):
        work_out_losses(selection, finished_only=True)
    print_comparison(comparison, "json" if as_json else file_format or "table", table)
