import pytest

from tests.support.questions import question
from vendsim import Action
from vendsim.envs.questions.env import QuestionEnv

WRITE = Action("str_replace_editor", {"command": "create", "path": "/testbed/answer.txt", "file_text": "B\n"})


def test_a_question_is_played_by_observe_and_step():
    env = QuestionEnv(question(input_files={"a.txt": "secret"}), max_steps=5)
    first = env.observe()
    assert [tool.name for tool in first.briefing.tools] == ["execute_bash", "str_replace_editor", "submit"]
    assert "/testbed/documents: a.txt" in first.text
    assert "secret" not in first.text + first.briefing.text
    assert env.step(WRITE)[0].text == "Saved /testbed/answer.txt.\n\n[4 steps left]"
    assert (env.step(Action("submit"))[0].outcome.reason, env.answer) == ("submitted", "B")
    with pytest.raises(RuntimeError):
        env.step(WRITE)


def test_mistakes_use_up_steps_and_the_answer_still_counts():
    env = QuestionEnv(question(), max_steps=4)
    seen = [env.step(action)[0] for action in (WRITE, Action(), Action("finish"), Action("submit", {"answer": "A"}))]
    assert [observation.error for observation in seen] == [None, None, "unknown_tool", "bad_arguments"]
    assert (seen[-1].outcome.reason, env.answer) == ("out_of_steps", "B")
