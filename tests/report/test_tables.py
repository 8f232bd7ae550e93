import csv
import io
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from vendsim.report.tables import Table, as_csv, as_latex, as_markdown

ODD_NAMES = [r"\input{x} 50% & $5_a^b #1 ~", "[a]|<b>*c*</b> `d`", '=1+1 "q" --', "café 記憶 🙂\nnext", "x" * 200]


@given(st.text(alphabet="ab \\`*_[]()<>|~&$#!;-", min_size=1).filter(str.strip))
def test_markdown_shows_any_name_as_it_is(name):
    written = as_markdown([Table("Scores", ["name", "mean"], [[name, "$1.00"]])], [])
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(written)
    *_, cell, mean = (token.children for token in tokens if token.type == "inline")
    assert [(part.type, part.content) for part in cell] == [("text", " ".join(name.split()))]
    assert mean[0].content == "$1.00"


def test_a_spreadsheet_takes_no_name_for_a_formula_and_numbers_stay_numbers():
    written = as_csv([{"name": name, "gap": -1.5} for name in ("=1+1", " @SUM(A1)", 'a,"b"\nc')])
    assert list(csv.reader(io.StringIO(written))) == [
        ["name", "gap"],
        ["'=1+1", "-1.5"],
        ["' @SUM(A1)", "-1.5"],
        ['a,"b"\nc', "-1.5"],
    ]


def test_latex_holds_no_command_of_a_users():
    written = as_latex([Table("Scores", ["name"], [[name] for name in ODD_NAMES])], ODD_NAMES)
    assert written.isascii()
    assert r"\input" not in written
    assert not re.search(r"(?<!\\)[%#_$]", written)


@pytest.mark.real
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
@pytest.mark.usefixtures("planted_study")
def test_latex_compiles_with_no_package_and_fits_the_page(cli):
    study = cli("compare", "--format", "latex", "--baseline", "none").out
    odd = as_latex([Table(ODD_NAMES[0], ["name", "mean"], [[name, "-$1.00"] for name in ODD_NAMES * 12])], [])
    Path("paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{study}{odd}\end{{document}}")
    log = subprocess.run(
        ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"], capture_output=True, input=b""
    )
    assert log.returncode == 0, log.stdout
    assert not re.search(rb"Overfull|too large", log.stdout)
