import json
from pathlib import Path

import pytest

from tests.support.questions import record, write_questions
from vendsim.core.errors import InputError
from vendsim.envs.questions.reading import read_questions
from vendsim.envs.questions.scoring import check_scorable, score_answer

FILES = {"a.txt": "one", "notes/b.txt": "two"}
SALT = {"id": "1", "domain": "chem", "problem_statement": 'Salt, or;\n"sugar"?', "ground_truth": "A"}


def constraint(name, **arguments):
    return record("q2", "instruct_follow", ground_truth={"instruction_id_list": [name], "kwargs": [arguments]})


def test_records_are_read_as_people_save_them():
    lines = [record(7, ground_truth=42, input_files=json.dumps(FILES)), record("b", "x", "a\u2028b", input_files="")]
    text = "\r\n\r\n".join(json.dumps(line, ensure_ascii=False) for line in lines)
    for encoding in ("utf-8-sig", "utf-16"):
        Path("q.jsonl").write_bytes(text.encode(encoding))
        first, second = read_questions("q.jsonl")
        assert (first.id, first.ground_truth, first.input_files, second.input_files) == ("7", "42", FILES, {})


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ('{"id": ', "not JSON"),
        ("[1]", "one JSON object"),
        ({"id": "q2", "domain": "chem", "problem_statement": "?"}, "ground_truth is missing"),
        (record("q2", problem_statement=" "), "problem_statement is empty"),
        (record("q1"), "already used at q.jsonl:1"),
        (record("q2", "chme"), "Did you mean chem?"),
        (record("q2", ground_truth="sugar"), "letter"),
        (record("q2", input_files="a.txt"), "input_files must map"),
        (record("q2", input_files={"a": 1.5, "b": [1]}), "input_files.b must be text"),
        (record("q2", input_files={"../answer.txt": "B"}), "cannot name a file"),
        (record("q2", input_files={"/tmp/a": ""}), "cannot name a file"),
        (record("q2", input_files={"a": "", "a/b": ""}), "cannot name a file"),
        (record("q2", "instruct_follow"), "instruction_id_list"),
        (constraint("words:palindrome"), "'words:palindrome' has no built-in check"),
        (constraint("count:numbers"), "kwargs of count:numbers: N"),
        (constraint("length_constraints:number_words", num_words=3, relation="about"), "relation"),
    ],
)
def test_a_bad_record_is_named_by_its_line(bad, problem):
    with pytest.raises(InputError) as error:
        read_questions(write_questions(record(), "", bad), check_scorable)
    assert str(error.value).startswith("q.jsonl:3: ")
    assert problem in str(error.value)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("q.json", json.dumps([SALT])),
        ("q.jsonl", json.dumps([SALT], indent=2)),
        ("q.json", json.dumps(SALT, indent=2)),
        ("q.jsonl", f"```json\n{json.dumps(SALT)}\n```"),
        ("q.csv", 'id,domain,problem_statement,ground_truth\n1,chem,"Salt, or;\n""sugar""?",A\n'),
        ("Q.CSV", 'ID;Domain; problem_statement;ground_truth;\n1;chem;"Salt, or;\n""sugar""?";A;\n;;;;\n'),
        ("q.csv", 'id, domain, problem_statement, ground_truth\n1, chem, "Salt, or;\n""sugar""?", A\n'),
        ("q.csv", 'sep=;\nSalts, 2024\n\nId;Domain;Problem Statement;Ground-truth\n1;chem;"Salt, or;\n""sugar""?";A'),
        ("q.csv", '```csv\nid,domain,problem_statement,ground_truth\n1,chem,"Salt, or;\n""sugar""?",A\n```'),
        ("q.tsv", 'id\tdomain\tproblem_statement\tground_truth\n1\tchem\t"Salt, or;\n""sugar""?"\tA'),
    ],
)
def test_arrays_and_tables_give_the_same_questions(name, text):
    Path(name).write_text(text, "utf-8-sig", newline="\r\n")
    assert [question.model_dump(exclude_defaults=True) for question in read_questions(name)] == [SALT]


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("q.json", b'[\n{"id": 1},\n]', r"q.json:\d: not JSON"),
        ("q.json", json.dumps([SALT, {"id": 2}]).encode(), "q.json, record 2: domain is missing"),
        ("q.json", b'{"version": 1, "data": []}', "needs id, .* at its top level, but this has version, data"),
        ("q.csv", b"id,ground_truth\n1,Salt, or sugar", "q.csv, row 2: this row has 3 cells, but the header has 2"),
        ("q.csv", b'id,domain\n1,"chem\n2,chem', "quotation marks"),
        ("q.csv", b"id,ID\n1,2", "two columns named 'id'"),
        ("q.csv", b"Title\n\nid,domain\n1,chem,x", "q.csv, row 4: this row has 3 cells"),
        ("q.csv", b"", "holds no questions"),
        ("q.csv", "id\n“salt”".encode() + b"\xe9", "q.csv is not text in UTF-8, UTF-16 or Windows-1252"),
    ],
)
def test_an_array_or_table_that_cannot_be_read_says_where(name, content, problem):
    Path(name).write_bytes(content)
    with pytest.raises(InputError, match=problem):
        read_questions(name)


def test_a_table_that_excel_saved_in_windows_1252_loads_and_says_so(caplog):
    Path("q.csv").write_text("id,domain,problem_statement,ground_truth\n1,chem,“Café” at €2?,A", "cp1252")
    assert read_questions("q.csv")[0].problem_statement == "“Café” at €2?"
    assert "q.csv is not valid UTF-8" in caplog.text


def test_a_file_with_no_questions_is_refused():
    for source, problem in ((write_questions(""), "holds no questions"), ("owner/name", "hf:OWNER/NAME")):
        with pytest.raises(InputError, match=problem):
            read_questions(source)


def test_parquet_is_read_with_each_records_own_files():
    pandas = pytest.importorskip("pandas")
    _ = pytest.importorskip("pyarrow")
    pandas.DataFrame([record("a", input_files=FILES), record("b", input_files={"c": "3"})]).to_parquet("q.parquet")
    assert [question.input_files for question in read_questions("q.parquet")] == [FILES, {"c": "3"}]
    pandas.DataFrame([record("a"), record("b", ground_truth=None)]).to_parquet("q.parquet")
    with pytest.raises(InputError, match=r"q\.parquet, row 2: ground_truth"):
        read_questions("q.parquet")


@pytest.mark.real
def test_a_data_set_is_read_by_name_and_config(monkeypatch, tmp_path):
    """From a folder laid out as a hub repository is."""
    datasets = pytest.importorskip("datasets")
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")
    Path("owner/bench").mkdir(parents=True)
    write_questions(record(input_files=json.dumps(FILES)), name="owner/bench/chem.jsonl")
    card = "---\nconfigs:\n- config_name: chem\n  data_files:\n  - {split: test, path: chem.jsonl}\n---\n"
    Path("owner/bench/README.md").write_text(card)
    assert read_questions("hf:owner/bench:chem")[0].input_files == FILES
    with pytest.raises(InputError, match=r"cannot be loaded.*chem"):
        read_questions("hf:owner/bench:physics")


def table(truth, delimiter=";", domain="reading"):
    rows = [("ID", "Domain", "Problem statement", "GroundTruth"), ("1", domain, "How many?", f'"{truth}"')]
    Path("q.csv").write_text(f"sep={delimiter}\n" + "\n".join(map(delimiter.join, rows)), "utf-8")
    return "q.csv"


@pytest.mark.parametrize("domain", ["math", "reading", "vendsim-sums"])
@pytest.mark.parametrize(
    ("truth", "delimiter", "answer"),
    [
        ("2,5", ";", "2.5"),
        ("-0,125", ";", "-0.125"),
        ("1.250,75", ";", "1250.75"),
        ("1\u00a0250,75", ";", "1250.75"),
        ("1 250", ";", "1250"),
        ("1\u202f250\u202f000", ",", "1250000"),
        ("1'250.5", "|", "1250.5"),
    ],
)
def test_a_number_as_a_spreadsheet_writes_it_scores_the_right_answer(domain, truth, delimiter, answer):
    [question] = read_questions(table(truth, delimiter, domain), check_scorable)
    assert score_answer(question, answer).score == 1


@pytest.mark.parametrize(
    ("truth", "delimiter", "read", "warning"),
    [
        ("2,5", ";", "2.5", "read as a decimal comma"),
        ("1.250", ";", "1.250", "read as a decimal point"),
        ("2,5", ",", "2,5", "not read as one number"),
        ("2, 5", ";", "2, 5", None),
        ("1,250", ",", "1,250", None),
    ],
)
def test_a_number_that_might_be_meant_otherwise_gets_a_warning(caplog, truth, delimiter, read, warning):
    assert read_questions(table(truth, delimiter))[0].ground_truth == read
    assert f"row 3 has the answer {truth}. " in caplog.text and warning in caplog.text if warning else not caplog.text


def test_a_number_that_could_be_either_of_two_is_refused():
    with pytest.raises(InputError, match=r"row 3: ground_truth 1,250 could be 1\.250 or 1250"):
        read_questions(table("1,250"))
    with pytest.raises(InputError, match="with a point for decimals"):
        read_questions(table("2,5", ",", "vendsim-sums"), check_scorable)


@pytest.mark.parametrize(
    ("truth", "answer"), [("1.25075E+03", "1,250.75"), ("1e5", "100000"), ("-2.5e-05", "-0.000025")]
)
def test_a_true_number_may_have_an_exponent(truth, answer):
    [question] = read_questions(table(truth, ",", "vendsim-sums"), check_scorable)
    assert score_answer(question, answer).score == 1
    assert score_answer(question, "1").score == 0


@pytest.mark.parametrize("cell", ["#DIV/0!", "#N/A", "#REF!", "######"])
def test_a_formula_that_failed_is_not_taken_for_the_answer(cell):
    with pytest.raises(InputError, match=f"row 3: ground_truth is {cell}, a spreadsheet's error"):
        read_questions(table(cell))
