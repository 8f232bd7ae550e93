import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run(*command, **options):
    return subprocess.run([*map(str, command)], check=True, capture_output=True, text=True, **options).stdout


@pytest.mark.real
@pytest.mark.parametrize("source", [ROOT, f"git+{ROOT.as_uri()}"], ids=["wheel", "git"])
def test_installed_outside_the_checkout_it_runs_with_its_presets(source):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", "wheels", source)
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--target", "site", *Path("wheels").glob("*.whl"))
    # -S leaves out the editable install, so only the wheel can supply vendsim.
    alone = os.environ | {"PYTHONPATH": os.pathsep.join(["site", sysconfig.get_path("purelib")])}
    table = run(sys.executable, "-S", "-m", "vendsim", "run", "--scenario", "vb1-year", "--agent", "idle", env=alone)
    assert "-$20.00" in table
    assert "vb1-year-v1." in table
