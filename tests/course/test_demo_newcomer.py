"""The demonstration in which a new user gives ratings one at a time."""

import numpy as np
import pytest

from mfcore import rmse
from mfcore.worlds import textbook_world
from mfcourse.demos.newcomer import MOST_RATINGS, newcomer_demo, predictions_so_far

WORLD = textbook_world()


@pytest.fixture
def demo():
    return newcomer_demo(WORLD, WORLD.Q, range(290, 300))


@pytest.mark.parametrize(("user", "n"), [(290, 0), (290, 1), (294, 4), (299, MOST_RATINGS)])
def test_the_title_reports_the_ridge_solution(demo, user, n):
    before = demo.image.value
    demo.controls["user"].value, demo.controls["n_ratings"].value = user, n
    Q_u, truth = WORLD.Q[:n], WORLD.truth[user, MOST_RATINGS:]
    p = np.linalg.solve(Q_u.T @ Q_u + 0.1 * np.eye(4), Q_u.T @ WORLD.noisy[user, :n])
    error = rmse(WORLD.Q[MOST_RATINGS:] @ p, truth)
    assert demo.picture.title.startswith(f"After {n} rating")
    assert demo.picture.title.endswith(f"is {error:.2f}; guessing 0 scores {rmse(0, truth):.2f}")
    assert demo.image.value != before


def test_a_rating_not_yet_given_changes_nothing():
    reported = WORLD.noisy[290].copy()
    before = predictions_so_far(WORLD.Q, reported, 6, 0.1)
    reported[5] += 1
    after = predictions_so_far(WORLD.Q, reported, 6, 0.1)
    assert np.array_equal(before[:6], after[:6])
    assert not np.allclose(before[6], after[6])
