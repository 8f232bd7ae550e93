"""What `run` and `arena` do with a checked request."""

import sys

import typer

from vendsim.cli.forecast_page import print_forecast
from vendsim.cli.output import note
from vendsim.cli.playing import play_and_report
from vendsim.envs.vending.task import plan_runs
from vendsim.runner.batch import register_runs
from vendsim.runner.checks import check_windows
from vendsim.runner.matrix import ExperimentRequest
from vendsim.runner.resume import warn


def start(request: ExperimentRequest, db: str, dry_run: bool) -> None:
    plans = plan_runs(request)
    if dry_run:
        check_windows(plans)
        print_forecast(plans, request.experiment)
    else:
        watched = sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()
        play_and_report(register_runs(db, plans, request.experiment, _ask if watched else warn), request.experiment)


def _ask(advice: str) -> None:
    note(advice)
    typer.confirm("Start them again?", abort=True, err=True)
