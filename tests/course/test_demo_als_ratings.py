"""Lesson 3's editable table."""

import numpy as np
import pytest

from mfcourse.demos.als_ratings import REGS, edit_ratings, predicted_stars
from mfcourse.language import speaking
from tests.oracles import row_by_row_als

STARS = np.array([[5, 5, 1], [4, np.nan, 2], [2, 2, 4]])


def test_it_opens_on_the_lessons_prediction():
    assert "λ = 0.1, ALS predicts 3.96 stars" in edit_ratings(STARS).picture.title


@pytest.mark.parametrize(
    ("edits", "stars"),
    [
        ({"Minh, A": "2", "Minh, C": "4"}, "2.04"),
        ({"Lan, B": "1", "Hùng, B": "4"}, "2.04"),
        ({"reg": 5.0}, "3.00"),
        ({"Minh, A": "?", "Minh, C": "?"}, "3.00"),
        ({"Lan, B": "?", "Hùng, B": "?"}, "3.00"),
    ],
)
def test_an_edit_moves_minhs_prediction(edits, stars):
    demo = edit_ratings(STARS)
    for name, value in edits.items():
        demo.controls[name].value = value
    assert f"predicts {stars} stars" in demo.picture.title


@pytest.mark.parametrize("reg", REGS)
def test_the_predictions_are_those_of_the_lessons_longer_run(reg):
    P, Q = row_by_row_als(STARS - 3, 1, reg, 300, 0)
    assert predicted_stars(STARS, reg) == pytest.approx(3 + P @ Q.T, abs=0.005)


def test_an_empty_table_asks_for_a_rating():
    one_rating = np.full((3, 3), np.nan)
    one_rating[0, 0] = 5
    demo = edit_ratings(one_rating)
    demo.controls["Lan, A"].value = "?"
    assert "at least one rating" in demo.message.value


def test_the_figure_its_alt_text_and_the_message_speak_vietnamese():
    one_rating = np.full((3, 3), np.nan)
    one_rating[0, 0] = 5
    with speaking("vi"):
        demo = edit_ratings(one_rating)
        demo.controls["Lan, A"].value = "?"
    assert demo.picture.title == "Với λ = 0.1, ALS dự đoán 3.00 sao cho Minh và phim B"
    assert demo.picture.alt.startswith("Bảng đánh giá")
    assert "ít nhất một đánh giá" in demo.message.value
