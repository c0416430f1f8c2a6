"""The threshold demonstration, driven through its controls."""

import re

import pytest

from mfcourse.demos.density_threshold import threshold_demo


def picture_at(**settings):
    demo = threshold_demo()
    for name, value in settings.items():
        demo.controls[name].value = value
    assert demo.message.value == ""
    return demo.picture


def ratio_at(**settings):
    return float(re.search(r"ratio (\d+\.\d+)", picture_at(**settings).title)[1])


def test_it_opens_on_a_failure_that_the_count_does_not_explain():
    opening = picture_at()
    ratings = int(re.search(r"([\d,]+) ratings", opening.alt)[1].replace(",", ""))
    assert ratings > 1984 and "1,984 unknowns" in opening.alt
    assert "no better than guessing" in opening.title


def test_more_ratings_cross_the_threshold_and_a_higher_rank_crosses_back():
    assert ratio_at(percent=11) < 0.2
    assert ratio_at(percent=11, k=8) > 1


def test_a_falling_lambda_helps_only_above_the_count():
    assert ratio_at(falling=True) < 0.5
    assert ratio_at(falling=True, percent=2) > 1


@pytest.mark.parametrize("percent", [1, 20])
@pytest.mark.parametrize("k", [1, 8])
def test_the_ends_of_the_sliders_draw(percent, k):
    title = picture_at(percent=percent, k=k).title
    assert title.startswith(f"{percent}% seen, rank {k}:")
    assert ("no better" in title) == (percent == 1)
