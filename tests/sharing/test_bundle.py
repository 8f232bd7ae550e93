import json
import random
import shutil
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

import vendsim
from tests.support.night import contents, query
from tests.support.shop import HARBOR
from vendsim.config.experiment import Experiment
from vendsim.envs.vending.task import plan_runs
from vendsim.runner.batch import register_runs, run_batch
from vendsim.runner.matrix import read_request
from vendsim.store import bundle_file, portable, tables
from vendsim.store.bundle import write_bundle
from vendsim.store.database import Store

BUNDLE = "../study.zip"


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def forge(path, texts):
    """With a checksum that holds, as anyone could write it."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            archive.writestr(name, text)
        archive.comment = bundle_file._SEAL + b"0" * 64
    with Path(path).open("rb") as file:
        digest = bundle_file._digest(file, Path(path).stat().st_size)
    Path(path).write_bytes(Path(path).read_bytes()[:-64] + digest)


@pytest.fixture(scope="module")
def made_once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("small")
    plans = plan_runs(read_request(None, {"scenario": HARBOR, "agent": "steady", "days": 6}))
    with closing(register_runs(folder / "theirs.db", plans, Experiment()).store) as store:
        run_batch(store, [1], Experiment())
        write_bundle(store, [1], folder / "small.zip")
    return folder


@pytest.fixture
def small(made_once):
    """The bytes of small.zip, a bundle of the one scripted run in theirs.db."""
    shutil.copytree(made_once, ".", dirs_exist_ok=True)
    return Path("small.zip").read_bytes()


def test_every_table_travels_but_those_that_belong_to_no_run():
    """A new table that runs share must be listed in `tables.SHARED`."""
    assert set(tables.metadata.tables) - set(portable.TRAVELLING) == {
        "runs",
        "seats",
        "scenarios",
        "budgets",
        "training",
    }


@pytest.mark.real
def test_a_colleague_checks_and_reads_a_bundle_which_runs_no_code_and_tells_nothing_private(study, cli, provider):
    text = "".join(members(BUNDLE).values())
    assert "class Diary(Memory)" in text
    for private in ("sk-never", str(study.parent), str(Path(HARBOR).parent), provider.url):
        assert private not in text
    before = Path(BUNDLE).read_bytes()

    verdicts = cli("verify", "--db", BUNDLE)
    assert (verdicts.status, verdicts.out.count("3 days checked")) == (0, 4)
    assert "Run 5 was not replayed" in verdicts.out
    scores = "run_id, score_cents, prompt_tokens, parent_run_id"
    assert (
        vendsim.load(BUNDLE)
        .sql(f"SELECT {scores} FROM v_runs")
        .equals(vendsim.load(study / "results/vendsim.db").sql(f"SELECT {scores} FROM v_runs"))
    )
    readers = ["compare", "report --out site", "show 1 --day 2", "export --format chat", "export --format code"]
    readers += ["breakdowns", "conduct", "losses 5", "hindsight 4", "plot --out plot.png", "export --format atif"]
    assert [command for command in readers if cli(*command.split(), "--db", BUNDLE).status] == []
    assert {path.name for path in Path("results/export").glob("*/*.py")} == {"diary.py", "festival.py"}
    for command in ("delete 1", "run --agent idle", "fork 4 --day 2"):
        assert "it is a bundle" in cli(*command.split(), "--db", BUNDLE).err
    assert "--use-stored-code" in cli("hindsight", 5, "--db", BUNDLE).err
    assert cli("merge", BUNDLE).status == 0
    assert "Run 5 was not replayed" in cli("verify").out
    assert "--use-stored-code" in cli("fork", 1, "--day", 2).err
    assert (Path(BUNDLE).read_bytes(), Path("ran").exists()) == (before, False)

    assert cli("verify", "--db", BUNDLE, "--use-stored-code").out.count("3 days checked") == 5
    assert cli("fork", 1, "--day", 3, "--use-stored-code", "--api-base", provider.url).status == 0
    assert "write_diary" in json.dumps(provider.requests[-1]["tools"])
    # Its owner gets nothing twice from it, though its text differs from the store's.
    assert "0 runs added, 5 already" in cli("merge", BUNDLE, "--db", study / "results/vendsim.db").out


@pytest.mark.real
def test_a_bundle_holds_every_view_as_it_was_and_a_forks_parent(cli):
    vendsim.run(scenario="longhaul", agent="diligent", days=12)
    cli("fork", 1, "--day", 5)
    assert "Run 1 is included too" in cli("bundle", 2, "--out", "fork.zip").err
    assert contents("fork.zip") == contents("results/vendsim.db")


def test_a_bundle_that_is_cut_short_or_altered_anywhere_is_refused_by_name(small, cli):
    dice = random.Random(0)
    places = [0, 1, 10, len(small) - 90, len(small) - 1, *dice.sample(range(len(small)), 5)]
    damaged = [small[:place] for place in places] + [small + b"\n"]
    damaged += [small[:place] + bytes([small[place] ^ 1]) + small[place + 1 :] for place in places]
    for number, data in enumerate(damaged):
        Path(f"bad{number}.zip").write_bytes(data)
        with pytest.raises(vendsim.InputError, match=f"bad{number}.zip"):
            Store(f"bad{number}.zip", untouched=True)
    refusal = cli("merge", "small.zip", "bad4.zip")
    assert (refusal.status, "bad4.zip is cut short" in refusal.err, Path("results").exists()) == (2, True, False)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_UNPACKED_BYTES", "MAX_ROW_BYTES"])
def test_a_bundle_past_a_limit_is_neither_read_nor_written(small, cli, monkeypatch, limit):
    monkeypatch.setattr(bundle_file, limit, 1000)
    for command in ("runs --db small.zip", "bundle --db theirs.db --out small.zip"):
        refusal = cli(*command.split())
        assert (refusal.status, "small.zip" in refusal.err, "too large" in refusal.err) == (2, True, True)
    assert Path("small.zip").read_bytes() == small


@pytest.mark.parametrize(
    ("old", "new", "status", "finding"),
    [
        ('"score_cents":', '"score_cents":9', 1, "its score differs"),
        ('\\"max_days\\":6', '\\"max_days\\":7', 1, "its settings are not those"),
        ('"benchmark":"', '"benchmark":"vb2-v1', 1, "its settings are not those"),
        ('\\"max_days\\":6', '\\"max_days\\":\\"never\\"', 1, "cannot be replayed"),
        ('\\"max_days\\":6', '\\"max_days\\":6,\\"plugins\\":[\\"local.py\\"]', 0, "was not replayed"),
        ('"environment":"vending"', '"environment":"local.py:Task"', 0, "was not replayed"),
        ('"seed":0', '"seed":"zero"', 2, "runs.seed holds a value of the wrong type"),
        ('"seed":0', '"seed":0,"luck":1', 2, "forged.zip has been altered"),
        ('"table":"days"', '"table":"budgets"', 2, "forged.zip has been altered"),
        ('"parent_run_id":null', '"parent_run_id":1', 2, "comes before its parent"),
        ('"store_format": ', '"store_format": 9', 2, "newer vendsim"),
    ],
)
def test_a_forged_bundle_is_found_out_and_runs_no_file_that_it_names(small, cli, old, new, status, finding):
    Path("local.py").write_text('open("ran", "w").close()')
    texts = members("small.zip")
    assert old in "".join(texts.values())
    forge("forged.zip", {name: text.replace(old, new) for name, text in texts.items()})
    result = cli("verify", 1, "--db", "forged.zip")
    assert (result.status, finding in result.out + result.err, Path("ran").exists()) == (status, True, False)


def test_folders_are_taken_out_of_labels_errors_and_settings_wherever_they_lie(cli, play, sql, tmp_path_factory):
    weights = tmp_path_factory.mktemp("elsewhere") / "tiny"
    weights.touch()
    play(model=f"openai/{weights}", days=1)
    error = 'File "/srv/my lab/lib/helper.py", line 3\nOSError: no /srv/data/notes.txt at http://host/v1/chat'
    sql("UPDATE runs SET error = ?, scenario = 'C:\\Users\\me\\kiosk.yaml'", error)
    cli("bundle", "--out", "out.zip")
    assert str(weights.parent) not in "".join(members("out.zip").values())
    assert query("out.zip", "SELECT model, scenario, error FROM v_runs") == [
        ("openai/./tiny", "kiosk.yaml", 'File "helper.py", line 3\nOSError: no notes.txt at http://host/v1/chat')
    ]


def test_a_bundle_never_takes_the_place_of_another_kind_of_file(small, cli):
    refusal = cli("bundle", "--db", "theirs.db", "--out", "theirs.db")
    assert (refusal.status, len(vendsim.load("theirs.db").runs)) == (2, 1)
