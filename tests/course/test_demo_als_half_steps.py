"""Lesson 3's walk through ALS."""

import numpy as np

from mfcourse.demos.als_half_steps import step_through
from tests.oracles import row_by_row_als

STARS = np.array([[5, 5, 1], [4, np.nan, 2], [2, 2, 4]])


def picture_at(step):
    demo = step_through(STARS)
    demo.controls["step"].value = step
    return demo.picture


def test_the_start_predicts_three_stars():
    picture = picture_at(0)
    assert picture.title.startswith("The start") and "3.00 for Minh" in picture.alt


def test_users_are_solved_first_and_items_second():
    assert picture_at(1).title == "Half-step 1: Q held, P solved; loss 16.994 → 16.693"
    assert picture_at(2).title == "Half-step 2: P held, Q solved; loss 16.693 → 1.697"


def test_the_last_half_step_is_five_iterations_of_the_plain_loop():
    P, Q = row_by_row_als(STARS - 3, 1, 0.1, 5, 0)
    loss = np.nansum((STARS - 3 - P @ Q.T) ** 2) + 0.1 * (np.sum(P**2) + np.sum(Q**2))
    picture = picture_at(10)
    assert picture.title.endswith(f"→ {loss:.3f}")
    assert f"{3 + P[1] @ Q[1]:.2f} for Minh" in picture.alt
