import pytest

from vendsim.envs.questions.overlap import score


@pytest.mark.parametrize(
    ("answer", "truth", "reward"),
    [
        ("B", "B", 1),
        ("The answer is (B).", "B", 1),
        ("A, B, C, D", "B", 0),
        ("c and a", "A, C", 1),
        ("A", "A,C", 2 / 3),
        ("A B C D", "A, C", 2 / 3),
        ("none", "A, C", 0),
        ("$1,200.00", "1200", 1),
        ("1201", "1200", 0),
        ("-5", "5", 0),
        ("3,000", "2,000", 0),
        ("11 12 13 42", "42", 0.4),
        ("1/2", "0.5", 1),
        ("running dogs", "The dog runs", 0.4),
        ("the dogs running", "The dog runs", 1),
        ("Order 12 from Cedar", "Cedar", 0.4),
        ("東京", "東京", 1),
        ("", "Cedar", 0),
    ],
)
def test_the_reward_for_a_reading_question(answer, truth, reward):
    assert score(answer, truth) == pytest.approx(reward)
