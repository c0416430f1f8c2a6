"""The classroom: figures, demonstrations, data, checks, the grader and the builders."""

from mfcourse.checking.self_check import check
from mfcourse.groceries import load_groceries
from mfcourse.language import use_language
from mfcourse.movielens import load_movielens

__all__ = ["check", "load_groceries", "load_movielens", "use_language"]
