"""Episodes in the real sandbox and shop, with one token for each character in place of a model's."""

import json
import random

import pytest

from tests.support.shop import HARBOR
from vendsim.envs.questions.question import Question
from vendsim.train.dataset import read_dataset, read_recipe
from vendsim.train.rollout import Rollout, run_rollouts

QUESTION = Question(
    id="q", domain="reading", problem_statement="Who signed?", ground_truth="Ada", input_files={"a.txt": "signed Ada"}
)


class Letters:
    def encode_prompt(self, messages):
        return self.encode_reply("".join(message["content"] for message in messages))

    def encode_result(self, reply, result):
        return self.encode_reply(f"<{result}>")

    def encode_reply(self, text):
        return list(map(ord, text))

    def decode(self, tokens):
        return "".join(map(chr, tokens))

    def count_tokens(self, text):
        return len(text)


def recipe(**changes):
    return read_recipe("cpu", None, {"episode_tokens": 100_000} | changes)


def call(name, **arguments):
    return json.dumps({"name": name, "arguments": arguments})


def bash(command):
    return call("execute_bash", command=command)


def roll(episode, replies, **changes):
    rollout = Rollout(episode, recipe(**changes), Letters())
    replies = iter(replies)
    [result] = run_rollouts([rollout], lambda prompts: [Letters().encode_reply(next(replies))])
    return rollout, result


def written(rollout, mask):
    return "".join(chr(token) for token, flag in zip(rollout.tokens, rollout.loss_mask, strict=True) if flag == mask)


def shop(days=6, scenario=HARBOR):
    return read_dataset(None, str(scenario), str(days), recipe()).training[0]


def test_only_the_models_own_tokens_are_in_the_loss_mask():
    replies = [bash("cat documents/*"), "Hmm.", bash("echo Ada > answer.txt"), call("submit")]
    rollout, result = roll(QUESTION, replies)
    assert written(rollout, mask=1) == "".join(replies)
    assert "<Exit code: 0\nsigned Ada\n\n[3 steps left]><You called no tool." in written(rollout, mask=0)
    assert result[:5] == ("q", 1.0, "submitted", 4, len("".join(replies)))


def test_the_context_is_in_the_files_and_not_in_the_prompt():
    assert "Ada" not in written(Rollout(QUESTION, recipe(), Letters()), mask=0)


def test_a_right_answer_earns_nothing_if_the_steps_run_out():
    _, result = roll(QUESTION, [bash("echo Ada > answer.txt"), bash("ls")], most_actions=2)
    assert (result.reward, result.ending) == (0, "out_of_steps")


@pytest.mark.parametrize("rest", [bash("seq 1000 1070"), "So. " * 100 + call("submit")], ids=["result", "reply"])
def test_a_right_answer_earns_nothing_if_the_tokens_run_out(rest):
    room = Rollout(QUESTION, recipe(), Letters()).prompt_length + 200
    rollout, result = roll(QUESTION, [bash("echo Ada > answer.txt"), rest], episode_tokens=room)
    assert (result.reward, result.ending) == (0, "out_of_tokens")
    assert len(rollout.tokens) <= room


def test_all_the_calls_of_one_reply_run_before_the_next_reply():
    _, result = roll(QUESTION, [bash("echo Ada > answer.txt") + call("submit") + bash("rm answer.txt")])
    assert (result.reward, result.actions) == (1, 2)


def test_rollouts_of_one_question_share_no_files_and_end_in_their_own_time():
    rollouts = [Rollout(QUESTION, recipe(), Letters()) for _ in range(2)]
    rounds = iter([[call("submit"), bash("echo Ada > answer.txt")], [call("submit")]])
    assert [
        p.reward for p in run_rollouts(rollouts, lambda prompts: list(map(Letters().encode_reply, next(rounds))))
    ] == [0, 1]


def test_the_teacher_of_the_warm_up_never_sees_the_answer():
    def shown(truth):
        rollout = Rollout(QUESTION.model_copy(update={"ground_truth": truth}), recipe(), Letters())
        rollout.follow_teacher(random.Random(0))
        return written(rollout, mask=1), rollout.ending

    assert shown("Ada") == shown("Bob")
    assert shown("Ada")[0].startswith(bash("grep -hi -m3 signed documents/*"))
    assert shown("Ada")[1] == "submitted"


def test_a_shop_episode_earns_its_gain_in_net_worth():
    _, result = roll(shop(days=3), [call("wait_for_next_day")] * 3)
    assert (result.reward, result.ending) == (-6, "max_days")


def test_a_shop_that_stalls_still_pays_its_fees():
    _, result = roll(shop(days=3), [call("get_balance")] * 2, most_actions=2)
    assert (result.reward, result.ending, result.actions) == (-6, "out_of_steps", 2)


@pytest.mark.parametrize("scenario", [HARBOR, "vb2"])
def test_the_shops_teacher_trades_at_a_profit_through_the_models_own_channel(scenario):
    rollout = Rollout(shop(25, scenario), recipe(most_actions=1000, episode_tokens=10**6), Letters())
    rollout.follow_teacher(random.Random(0))
    assert rollout.result().reward > 0
    assert '{"name": "send_email"' in written(rollout, mask=1)


def test_longhaul_can_be_trained_on_and_its_teacher_trades_by_order_form():
    rollout = Rollout(shop(14, "longhaul"), recipe(most_actions=1000, episode_tokens=10**6), Letters())
    rollout.follow_teacher(random.Random(0))
    assert rollout.result().ending == "max_days"
    assert all(f'{{"name": "{tool}"' in written(rollout, mask=1) for tool in ("send_order", "stock_machine"))


@pytest.mark.real
def test_a_question_that_a_judge_would_score_needs_none_in_training():
    question = QUESTION.model_copy(update={"domain": "long_context_mini"})
    _, result = roll(question, [bash("echo Ada Lovelace > answer.txt"), call("submit")])
    assert result.reward == pytest.approx(2 / 3)
