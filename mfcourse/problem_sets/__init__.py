"""The checks of each problem set: module setNN lists its `QUESTIONS`."""

import pkgutil
from importlib import import_module

from mfcourse.checking.question import Question


def set_numbers() -> list[int]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return sorted(int(name[3:]) for name in names if name.startswith("set") and name[3:].isdigit())


def questions_of(number: int) -> tuple[Question, ...]:
    questions: tuple[Question, ...] = import_module(f"{__name__}.set{number:02}").QUESTIONS
    return questions


def find_question(question_id: str) -> Question:
    """The question with an id such as "3.2"."""
    number = str(question_id).partition(".")[0]
    known = questions_of(int(number)) if number in map(str, set_numbers()) else ()
    for question in known:
        if question.id == str(question_id):
            return question
    ids = ", ".join(question.id for question in known) or 'like "3.2"'
    raise ValueError(f"There is no question {question_id!r}: the ids are {ids}.")
