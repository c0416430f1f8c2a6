"""Trying answers as a student would write them: the worked solution, with edits."""

from functools import partial

from mfcourse import material
from mfcourse.checking.calling import call_answer
from mfcourse.checking.judge import judge
from mfcourse.problem_sets import find_question
from mfcourse.publishing.notebook_files import read, source, tags


def solution_path(number):
    return next((material.ROOT / "solutions").glob(f"{number:02}-*.ipynb"))


def verdict_on(question_id, *edits, code="", seed=0):
    """Run the solution's cells, with each (old, new) edit made and then `code`; judge one answer.

    Cells that call `check` are left out. Each `old` must occur in what remains.
    """
    question = find_question(question_id)
    cells = read(solution_path(int(question_id.split(".")[0])))["cells"]
    sources = [source(c) for c in cells if c["cell_type"] == "code" and "solution" not in tags(c)]
    program = "\n".join(text for text in sources if 'check("' not in text)
    for old, new in edits:
        assert old in program, f"the solution has no {old!r}"
        program = program.replace(old, new)
    namespace = {"__name__": "__main__"}
    exec(f"{program}\n{code}", namespace)
    return judge(question, partial(call_answer, question, namespace[question.answer]), seed)
