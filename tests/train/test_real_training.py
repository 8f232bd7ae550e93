"""These need the `train` extra, and download SmolLM2."""

import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest

from tests.support.servers import serving
from vendsim.train.dataset import read_dataset, read_recipe

pytestmark = pytest.mark.real
BRIEF = {"held_out": 2, "prompts": 1, "rollouts": 4, "save_every": 1}


def flags(**changes):
    return [word for key, value in (BRIEF | changes).items() for word in ("--set", f"{key}={value}")]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    """SmolLM2's tokenizer and shape with two narrow, random layers: for exact checks of the arithmetic."""
    import transformers

    name = read_recipe("cpu", None, {}).model
    folder = tmp_path_factory.mktemp("tiny")
    shape = {
        "hidden_size": 36,
        "intermediate_size": 64,
        "num_hidden_layers": 2,
        "head_dim": 4,
        "initializer_range": 0.3,
    }
    transformers.set_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(transformers.AutoConfig.from_pretrained(name, **shape))
    model.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(name).save_pretrained(folder)
    return str(folder)


def tiny_parts(tiny, **changes):
    from vendsim.train.policy import Policy

    recipe = read_recipe("cpu", tiny, BRIEF | {"lora_rank": 0, "reply_tokens": 5, "most_actions": 2} | changes)
    return Policy(tiny, recipe), recipe, read_dataset(None, None, None, recipe)


@pytest.fixture
def rewards_by_luck(monkeypatch):
    """A random model earns nothing, and so would never be updated."""
    from vendsim.train.episodes import QuestionEpisode

    def reward(episode):
        return sum(episode.agent.conversation.window.turns[0].text.encode()) % 10 / 10

    monkeypatch.setattr(QuestionEpisode, "reward", reward)


def weights(folder):
    return Path(folder, "model.safetensors").read_bytes()


def test_smollm2_takes_two_real_steps_and_is_then_served_and_benchmarked(cli, sql):
    # Some of the words of a line earn a part of the reward, so even a guessing model's rollouts are sure to differ.
    records = (
        {"context": f"Order {n}: {n % 90 + 10} units of tea from Maple.", "question": f"What was in order {n}?"}
        | {"answer": f"{n % 90 + 10} units of tea"}
        for n in range(1000, 9000, 97)
    )
    Path("mine.jsonl").write_text("\n".join(map(json.dumps, records)))
    warm_up = {"warm_up.episodes": 40, "warm_up.batch": 1}
    command = ["train", "mine.jsonl", "--json", "--out", "out", *flags(steps=2, rollouts=8, prompts=2, **warm_up)]
    result = cli(*command)
    assert [row["stage"] for row in json.loads(result.out)] == ["untrained", "warmed_up", "reinforced"]
    assert sql("SELECT step, COUNT(*) FROM v_training WHERE stage = 'training' GROUP BY step") == [(1, 16), (2, 16)]
    assert sql("SELECT COUNT(*) > 0 FROM v_training WHERE ending = 'submitted' AND transcript LIKE '%units of%'") == [
        (1,)
    ]
    assert weights("out/model-2") != weights("out/warmed-up")
    assert cli(*command) == type(result)(status=0, out=result.out, err="")

    with serving(["transformers", "serve", "out/model-2", "--host", "127.0.0.1", "--port"]) as address:
        who = ["--agent", "out/agent.yaml", "--model", "openai/out/model-2", "--api-base", address]
        report = cli("tasks", "out/held-out.jsonl", "--steps", 4, "--mode", "sandbox", "--json", *who)
    assert [(row["domain"], row["scored"]) for row in json.loads(report.out)] == [("reading", 2)]
    assert sql("SELECT COUNT(*) > 0 FROM v_actions WHERE tool = 'execute_bash' AND error IS NULL") == [(1,)]


@pytest.mark.parametrize("loss", ["cpu", "gpu"])
def test_an_update_is_the_leave_one_out_gradient_on_the_models_own_tokens(loss, tiny, rewards_by_luck, monkeypatch):
    import torch
    import trl
    from transformers import TrainerCallback

    from vendsim.train import learning

    monkeypatch.setattr(learning, "has_bfloat16", lambda: False)
    if loss == "gpu":  # TRL's own, here computed on a CPU.
        monkeypatch.setattr(learning, "_GRPOTrainer", trl.GRPOTrainer)
    policy, recipe, dataset = tiny_parts(tiny, steps=1, prompts=2)
    rollouts = []
    rewards = []
    found = []
    run_rollouts = learning.run_rollouts
    monkeypatch.setattr(
        learning, "run_rollouts", lambda some, sample: rollouts.extend(some) or run_rollouts(some, sample)
    )

    class KeepGradient(TrainerCallback):
        def on_pre_optimizer_step(self, *args, **named):
            found.append(policy.model.model.norm.weight.grad.clone())

    log = lambda step, results: rewards.extend(result.reward for result in results)  # noqa: E731
    trainer = learning.grpo_trainer(policy, dataset.training, recipe, Path("out"), log)
    trainer.args.max_grad_norm = 0
    trainer.add_callback(KeepGradient())
    trainer.train()

    model = tiny_parts(tiny)[0].model
    for index, rollout in enumerate(rollouts):
        others = [reward for other, reward in enumerate(rewards) if other // 4 == index // 4 and other != index]
        tokens = torch.tensor(rollout.tokens)
        surprise = torch.nn.functional.cross_entropy(model(tokens[None]).logits[0, :-1], tokens[1:], reduction="none")
        own = (surprise * torch.tensor(rollout.loss_mask[1:])).sum()
        ((rewards[index] - fmean(others)) * own / len(rollouts) / recipe.reply_tokens).backward()
    assert found[0].abs().max() > 1e-3
    assert torch.allclose(found[0], model.model.norm.weight.grad, atol=1e-5)


def test_the_tokens_of_an_episode_are_those_that_a_server_would_be_sent(tiny):
    import random

    from vendsim.train.rollout import Rollout

    policy, recipe, dataset = tiny_parts(tiny, most_actions=4)
    rollout = Rollout(dataset.held_out[0], recipe, policy)
    rollout.follow_teacher(random.Random(0))
    served = policy.tokenizer.apply_chat_template(rollout._messages()[:-1], tokenize=False)
    assert policy.tokenizer.decode(rollout.tokens) == served.rstrip("\n")


def test_sampling_together_gives_what_sampling_alone_gives(tiny):
    from vendsim.config.recipe import Sampling

    policy = tiny_parts(tiny, sampled_at_once=3)[0]
    likeliest = Sampling(top_k=1)
    prompts = [[5, 6, 7, *rest] for rest in ([8, 9, 10, 11], [], [20], [8, 30], [40, 41, 42, 43, 44])]
    alone = [
        policy.model.generate(**policy.tokenizer.pad({"input_ids": [p]}, return_tensors="pt"), max_new_tokens=5)
        for p in prompts
    ]
    assert policy.sample(prompts, likeliest) == [tokens[0, -5:].tolist() for tokens in alone]


def test_several_gpus_count_as_one(monkeypatch):
    from transformers import TrainingArguments

    from vendsim.train import learning

    monkeypatch.setattr(TrainingArguments, "n_gpu", 4)
    config = learning._grpo_config(read_recipe("cpu", None, {}), Path("out"))
    assert (config.n_gpu, config.train_batch_size) == (1, 1)


@pytest.mark.parametrize("lora_rank", [0, 8])
def test_a_resumed_training_ends_with_the_weights_of_an_undisturbed_one(lora_rank, tiny, rewards_by_luck, cli, sql):
    brief = flags(reply_tokens=5, most_actions=2, steps=3, lora_rank=lora_rank, **{"warm_up.episodes": 0})
    assert cli("train", "--model", tiny, "--out", "whole", *brief).status == 0
    shutil.copytree("whole", "cut")
    shutil.rmtree("cut/model-3")
    assert "Step" not in cli("train", "--model", tiny, "--out", "cut", *brief).err
    assert weights("cut/model-3") == weights("whole/model-3")

    shutil.rmtree("cut/model-3")
    Path("cut/checkpoints/checkpoint-3/trainer_state.json").write_text("{")

    assert "Resuming from step 2." in cli("train", "--model", tiny, "--out", "cut", *brief).err
    assert weights("cut/model-3") == weights("whole/model-3") != weights(tiny)
    assert sql("SELECT COUNT(*) FROM v_training WHERE stage = 'training'") == [(12,)]
    assert "is already at step 3" in cli("train", "--model", tiny, "--out", "cut", *brief, "--set", "steps=1").err


def test_the_same_trainer_takes_shop_episodes(tiny, cli):
    brief = flags(reply_tokens=5, most_actions=2, steps=1, **{"warm_up.episodes": 1})
    result = cli("train", "--model", tiny, "--scenario", "vb1", "--days", 3, "--json", *brief)
    assert [(row["reward"], row["cut_short"]) for row in json.loads(result.out)] == [(-6, 2)] * 3


def test_a_model_that_is_not_there_is_named_and_leaves_the_folder_free(tiny, cli):
    result = cli("train", "--model", "./no/such/folder")
    assert (result.status, result.err.splitlines()[-1].startswith("--model: ./no/such/folder is no")) == (2, True)
    brief = flags(reply_tokens=2, most_actions=1, steps=1, **{"warm_up.episodes": 0})
    assert cli("train", "--model", tiny, *brief).status == 0


def test_a_chat_template_with_no_system_role_is_refused(tiny, cli):
    shutil.copytree(tiny, "strict")
    Path("strict/chat_template.jinja").write_text("{{ raise_exception('No system role') }}")
    result = cli("train", "--model", "strict")
    assert (result.status, "refuses our prompt: No system role" in result.err) == (2, True)
