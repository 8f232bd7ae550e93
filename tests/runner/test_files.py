from pathlib import Path

import pytest

from tests.support.shop import HARBOR
from vendsim import InputError
from vendsim.config.yaml_file import parse
from vendsim.envs.vending.presets import benchmark_of, load_scenario
from vendsim.envs.vending.task import plan_runs
from vendsim.runner.matrix import read_request

PRODUCT = "{id: a, name: A, size: small, wholesale_price: 1, reference_price: 2, elasticity: -1, base_sales: 1}"


def scenario_from(text, encoding="utf-8"):
    Path("mine.yaml").write_bytes(text.encode(encoding))
    return load_scenario("mine.yaml")


def plans(text="", **flags):
    Path("night.yaml").write_text(text)
    return plan_runs(read_request("night.yaml" if text else None, flags))


def test_a_list_replaces_its_parents_and_a_group_of_settings_merges():
    harbor = load_scenario(HARBOR)
    assert (len(harbor.products), len(harbor.suppliers), harbor.slot_units) == (12, 1, 10)
    minutes = scenario_from("extends: vb1\nminutes: {trip: 60}").minutes
    assert (minutes.trip, minutes.mail) == (60, 25)


def test_only_an_unchanged_preset_carries_the_benchmarks_version():
    assert benchmark_of(scenario_from("extends: vb1\ndaily_fee: $2")) == "vb1-v1"
    assert benchmark_of(scenario_from("extends: vb1\ndaily_fee: 3")).startswith("vb1-v1+")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_saved_on_windows_and_numbers_as_people_write_them_just_work(encoding):
    text = (
        "extends: vb1\r\naddress: 1 Café St\r\ndaily_fee: $2.50\r\nstarting_cash: $10,000\r\nmax_messages: 10,000\r\n"
    )
    scenario = scenario_from(text + "account_number: 0123\r\n", encoding)
    assert (scenario.daily_fee, scenario.starting_cash, scenario.max_messages) == (250, 10_000_00, 10_000)
    assert (scenario.address, scenario.account_number) == ("1 Café St", "0123")


NOT_UTF_8 = "mine.yaml is not valid UTF-8, so it was read as Windows-1252. If that is wrong, save it as UTF-8."


@pytest.mark.parametrize("address", ["é", "€5", "£2", "“Bob’s”"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_few_special_characters_are_never_taken_for_another_code_page(encoding, address, caplog):
    assert scenario_from(f"extends: vb1\naddress: {address}", encoding).address == address
    assert caplog.messages == ([NOT_UTF_8] if encoding == "cp1252" else [])


def test_a_stray_byte_in_utf_8_is_reported_once(caplog):
    Path("mine.yaml").write_bytes("extends: vb1\naddress: Café\n".encode() + b"# \xa3")
    plans(agent="idle", scenario="mine.yaml", set={"scenario.daily_fee": [1, 2]})
    assert caplog.messages == [NOT_UTF_8]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf", "is empty"),
        (b"address: \x81\xe9", "is not text in UTF-8"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\xff\x81", "is not text in UTF-8"),
    ],
)
def test_a_file_that_is_empty_or_in_no_known_encoding_is_refused_in_one_message(content, message, caplog):
    Path("mine.yaml").write_bytes(content)
    with pytest.raises(InputError, match=f"mine.yaml {message}"):
        load_scenario("mine.yaml")
    assert caplog.messages == []


def test_only_plain_numbers_and_truth_values_are_typed_and_keys_stay_text():
    values, _ = parse("{1: [12, 1.5, True, ~], true: [0123, no, 1:30, 2024-01-02, '5', !!binary x]}", "f")
    assert values == {"1": [12, 1.5, True, None], "true": ["0123", "no", "1:30", "2024-01-02", "5", "x"]}


def test_a_mappings_own_keys_win_over_those_merged_into_it():
    values, lines = parse("a: &a {x: 1, y: 1}\nb:\n  y: 2\n  <<: [*a, {x: 3, z: 3}]", "f")
    assert (values["b"], lines["b", "y"]) == ({"x": 1, "y": 2, "z": 3}, 3)


def test_a_file_pasted_with_its_code_fence_loads():
    assert scenario_from("```yaml\r\nextends: vb1\r\ndaily_fee: 3\r\n```\r\n").daily_fee == 300


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("daily_fe: 2", r"mine.yaml:2: scenario.daily_fe is not a setting. Did you mean daily_fee\?"),
        ("minutes: {trips: 2}", r"mine.yaml:2: scenario.minutes.trips is not a setting. Did you mean trip\?"),
        ("daily_fee: 2\ndaily_fee: 3", "mine.yaml:3: daily_fee is repeated; it is also on line 2"),
        ("daily_fee: -1", r"mine.yaml:2: scenario.daily_fee must be from \$0.00"),
        ("daily_fee: 2,50", "daily_fee must be a finite number.*point for decimals"),
        ("daily_fee: 2.005", "daily_fee must be in dollars and whole cents"),
        ("daily_fee: .inf", "daily_fee must be a finite number"),
        ("address:", "mine.yaml:2: scenario.address has no value"),
        ("max_days: true", "max_days must be a number"),
        ("max_days: 1000000", "max_days must be less than or equal to 36500"),
        ("max_messages: null", "needs max_days or max_messages"),
        (f"products: [{PRODUCT}, {PRODUCT}]", "mine.yaml:2: scenario.products has the id a more than once"),
        (f"products: [{PRODUCT}]", "must replace suppliers too"),
        (
            "suppliers:\n- {id: s, name: S, email: s@x.example, lead_days: [4, 2]}",
            r":3: .*suppliers\[0\].lead_days must",
        ),
        ("suppliers:\n- {id: s, name: S, email: s@x.example, minimum_order: 1,000}", ":3: .*1,000 is ambiguous"),
        ("minutes:\n\ttrip: 5", "mine.yaml:3: .*spaces, not tabs"),
        ("pages: " + "[" * 30 + "]" * 30, "deeper than the limit"),
        ("pages: " + "[" * 500_000, "depth|deeper"),
        ("minutes: {<<: 5}", "mine.yaml:2: << takes a mapping"),
        ("pages: &a [*a]", "anchors included"),
        ("#" + " " * 1_000_000, "larger than the limit"),
    ],
    ids=lambda value: value[:25],
)
def test_a_bad_scenario_is_refused_with_file_field_and_cause(line, message):
    with pytest.raises(InputError, match=message):
        scenario_from(f"extends: vb1\n{line}\n")


def test_a_small_file_of_anchors_cannot_grow_vast():
    levels = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
    with pytest.raises(InputError, match="limit of 100,000 values"):
        scenario_from(f"a0: &a0 x\n{levels}")


def test_a_circular_extends_is_named():
    Path("other.yaml").write_text("extends: mine.yaml")
    with pytest.raises(InputError, match=r"other.yaml:1: extends is circular: mine.yaml -> other.yaml -> mine.yaml"):
        scenario_from("extends: other.yaml")


def test_an_experiment_is_the_product_of_its_axes_and_flags_win():
    text = "model: openai/m\nmemory: [none, kv+scratchpad]\n"
    text += "context: [10000, 30000]\nset: {scenario.daily_fee: [2, 5]}\nseeds: 10"
    assert len(plans(text)) == 80
    planned = plans(text, seed=7, agent=["default", "idle"])
    assert len(planned) == 8 + 2
    assert {(plan.experiment, plan.seed) for plan in planned} == {("night", 7)}
    assert {plan.variant for plan in planned} == {"daily_fee=2", "daily_fee=5"}


@pytest.mark.parametrize(
    ("typed", "seeds"), [("3", [0, 1, 2]), ("3,7,10-12", [3, 7, 10, 11, 12]), ([5], [5]), ("1, 1", [1])]
)
def test_seeds_are_a_count_or_a_list(typed, seeds):
    assert [plan.seed for plan in plans(agent="idle", seeds=typed)] == seeds


def test_paths_in_a_file_are_relative_to_that_file():
    Path("study").mkdir()
    Path("study/mine.py").write_text("from vendsim import Memory\nclass Mine(Memory): pass")
    Path("study/agent.yaml").write_text("extends: default\nmodel: openai/m\nmemory: [mine.py:Mine]")
    Path("study/night.yaml").write_text("agent: agent.yaml")
    [plan] = plan_runs(read_request("study/night.yaml", {}))
    assert plan.agents[0].spec.memory == (f"{Path('study/mine.py').resolve()}:Mine",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("agent: stedy", r"night.yaml:1: 'stedy' is not one of the preset agents.*Did you mean steady\?"),
        ("agent: default", "needs a model"),
        ("agent: idle\nseeds: 0", "night.yaml:2: seeds must be a count from 1"),
        ("agent: idle\nseeds: 9-3", "runs backwards"),
        ("agent: idle\nseeds: 1000\nrepeats: 1000", "the limit is 100,000"),
        ("agent: idle\nset: {daily_fee: 3}", "must start with scenario. or agent."),
        ("agent: idle\nset:\n  scenario.daily_fe: 3", r"night.yaml:3: scenario.daily_fe is not a setting"),
        ("agent: idle\nmodel: openai/m", "none of these agents uses one"),
        ("model: openai/m\nmemory: scratchpd", r"night.yaml:2: memory .*Did you mean scratchpad\?"),
        ("model: openai/m\nset:\n  agent.params.temperature: 0,7", "has temperature, which .* point for decimals"),
        ("model: openai/m\ncontext: [10,000, 30,000]", "10,000 is ambiguous"),
        ("model: openai/m\nset: {agent.params: {api_key: sk-1}}", "Put keys in the environment.$"),
        ("model: openai/m\napi_base: http://me:sk-1@127.0.0.1", "Put keys in the environment.$"),
    ],
)
def test_a_bad_experiment_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        plans(text)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:", "mine.py:1: SyntaxError"),
        ("\nimport no_such_module", "mine.py:2: ModuleNotFoundError"),
        ("class Mine: pass", "does not name one subclass of vendsim.Agent"),
        ("import vendsim\nclass Mine(vendsim.Agent): pass", "must define act"),
    ],
)
def test_a_users_code_that_cannot_load_is_refused(source, message):
    Path("mine.py").write_text(source)
    with pytest.raises(InputError, match=message):
        plans(agent="mine.py:Mine")


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_code_in_another_encoding_is_told_so(encoding):
    Path("mine.py").write_text('name = "Café"', encoding)
    with pytest.raises(InputError, match="not UTF-8"):
        plans(agent="mine.py:Mine")


def test_numbers_among_params_are_sent_as_numbers():
    Path("mine.yaml").write_text('model: openai/m\nparams:\n  max_tokens: 2,000\n  top_p: "0.7"\n  stop: "7"')
    assert plans(agent="mine.yaml")[0].agents[0].spec.params == {"max_tokens": 2000, "top_p": 0.7, "stop": "7"}
