"""Question sets, and a model that answers them."""

import json
from pathlib import Path

from tests.support.provider import call, says
from vendsim.envs.questions.question import Question


def record(id="q1", domain="chem", problem_statement="Which? A. salt B. sugar", ground_truth="B", **more):
    return {"id": id, "domain": domain, "problem_statement": problem_statement, "ground_truth": ground_truth, **more}


def question(**fields):
    return Question(**record(**fields))


def write_questions(*records, name="q.jsonl"):
    lines = (line if isinstance(line, str) else json.dumps(line) for line in records)
    Path(name).write_text("\n".join(lines) + "\n")
    return name


def candidate(plain="Answer: A", sandbox="B", verdict="CORRECT"):
    """In the sandbox it writes its answer and submits. An answer may be a function of the question."""

    def policy(request):
        asked = next(message["content"] for message in request["messages"] if message["role"] == "user")
        answer = sandbox if request.get("tools") else verdict if "<reference>" in asked else plain
        answer = answer(asked) if callable(answer) else answer
        if not request.get("tools"):
            return answer if isinstance(answer, tuple) else says(text=answer)
        if request["messages"][-1]["role"] == "tool":
            return says(call("submit"))
        return says(call("str_replace_editor", command="create", path="/testbed/answer.txt", file_text=answer))

    return policy
