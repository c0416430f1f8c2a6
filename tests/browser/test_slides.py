from pathlib import Path

import pytest

from mfcourse.material import notebooks_in

FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8")


def open_deck(page, published, name):
    page.goto((published / "slides" / f"{name}.html").as_uri())
    page.wait_for_function("Reveal.isReady()")


@pytest.mark.parametrize("name", [path.stem for path in notebooks_in("notebooks")])
def test_every_slide_fits_and_its_maths_is_drawn(offline_page, published, name):
    open_deck(offline_page, published, name)
    assert offline_page.locator("section > div mjx-container svg").count() > 0
    assert offline_page.evaluate(FAULTS) == []


def test_the_search_for_faults_finds_them(offline_page, published):
    open_deck(offline_page, published, "03-als")
    offline_page.locator("section > div").first.evaluate("e => e.append('$x$ '.repeat(900))")
    tall, raw = offline_page.evaluate(FAULTS)
    assert "too tall" in tall and "raw" in raw


def test_an_answer_waits_for_a_key_and_long_prose_is_in_the_notes(offline_page, published):
    open_deck(offline_page, published, "01-ratings-and-low-rank")
    answer = offline_page.locator(".fragment").first
    answer.evaluate("e => Reveal.slide(Reveal.getIndices(e.closest('section')).h, 0, -1)")
    answer.wait_for(state="hidden")
    offline_page.keyboard.press("Space")
    answer.wait_for(state="visible")
    assert "Shift + Enter" in offline_page.evaluate("Reveal.getSlideNotes(Reveal.getSlide(0))")
