import os
import re
import sys
from pathlib import Path

import pexpect
import pytest

pytestmark = pytest.mark.real
BIN = Path(sys.executable).parent
COLOUR = re.compile(r"\x1b\[(\d+;)*([349]\d|10\d)(;\d+)*m")


def spawn(command, **variables):
    inherited = {name: value for name, value in os.environ.items() if "COLOR" not in name}
    own = {"TERM": "xterm-256color", "HOME": str(Path.cwd()), "PATH": f"{BIN}:{os.environ['PATH']}"}
    environment = inherited | own | {"PROMPT_TOOLKIT_NO_CPR": "1"} | variables
    return pexpect.spawn(command, env=environment, encoding="utf-8", timeout=120)


def shown(command, **variables):
    with spawn(f"vendsim {command}", **variables) as child:
        if command != "play":
            return child.read()
        child.expect("08:00>")
        child.send("get_\t")
        child.expect("machine_inventory")  # In the menu of completions.
        return child.before


@pytest.mark.parametrize("command", ["--help", "run --no-such-flag", "play"])
def test_no_color_takes_the_colour_out(command):
    assert COLOUR.search(shown(command))
    assert not COLOUR.search(shown(command, NO_COLOR="1"))


def test_progress_and_tables_have_no_colour():
    text = shown("run --agent idle --days 2", NO_COLOR="1")
    assert ("$496.00" in text, COLOUR.search(text)) == (True, None)


def test_bash_completes_commands_flags_and_files():
    Path("kiosk.yaml").touch()
    with spawn("bash --norc") as bash:
        bash.sendline("vendsim --install-completion && source ~/.bashrc && echo READY$?")
        bash.expect("READY0")
        for typed, completed in [("vendsim are\t", "na"), ("--scen\t", "ario"), ("ki\t", "osk.yaml")]:
            bash.send(typed)
            assert bash.expect([completed, pexpect.TIMEOUT], timeout=30) == 0


@pytest.mark.parametrize(("answer", "runs"), [("", 1), ("y", 2)])
def test_fixed_code_asks_before_it_starts_a_failed_seed_again(answer, runs, cli, sql):
    command = "run --agent mine.py --days 1 --db night.db"
    code = "from vendsim import Action, Agent\nclass Mine(Agent):\n    def act(self, observation): return {}"
    Path("mine.py").write_text(code.format("1 / 0"))
    assert cli(*command.split()).status == 1
    Path("mine.py").write_text(code.format("Action('wait_for_next_day')"))
    with spawn(f"vendsim {command}") as child:
        child.expect("vendsim resume 1 --accept-changed-code --db night.db")
        child.expect("Start them again")
        child.sendline(answer)
        child.expect(pexpect.EOF)
    assert sql("SELECT COUNT(*) FROM v_runs", db="night.db") == [(runs,)]
