import re
import shutil
from importlib.metadata import PackageNotFoundError

import pytest

from mfcourse.cli import main
from mfcourse.errors import CourseError
from mfcourse.material import ROOT, notebooks_in
from mfcourse.publishing import web_assets
from mfcourse.publishing.site import write_site

PROSE = """async () => {
    await window.MathJax?.startup.promise;
    const article = document.querySelector("article");
    const broken = article.querySelector("[data-mjx-error], [fill=red]") ? "$" : "";
    article.querySelectorAll("pre, code, mjx-container").forEach(element => element.remove());
    return article.textContent + broken;
}"""


def test_every_page_opens_offline_with_no_raw_latex(offline_page, published):
    pages = sorted((published / "site").rglob("*.html"))
    assert len(pages) > 2 * len(notebooks_in("solutions"))
    for path in pages:
        offline_page.goto(path.as_uri())
        assert not re.findall(r".{0,30}(?:\$|\\[a-z(\[]).{0,30}", offline_page.evaluate(PROSE)), (
            path
        )


def test_search_finds_a_lesson(offline_page, published, lang):
    word = {"en": "ridge", "vi": "ngưỡng"}[lang]
    offline_page.goto((published / "site" / "search.html").as_uri() + f"?q={word}")
    offline_page.locator("ul.search a[href*='notebooks/']").first.wait_for()


def test_the_site_has_the_api_and_no_solutions(published):
    site = published / "site"
    assert "ALSRecommender" in (site / "api.html").read_text(encoding="utf-8")
    (exercise,) = site.glob("exercises/**/08-*.html")
    text = exercise.read_text(encoding="utf-8")
    assert "NotImplementedError" in text and "p_old" not in text
    assert not list(site.rglob("solutions"))


def test_figures_keep_their_alt_text(published):
    (lesson,) = (published / "site").glob("notebooks/**/03-*.html")
    texts = re.findall(r'<img alt="([^"]*)"', lesson.read_text(encoding="utf-8"))
    assert texts and all(" " in text for text in texts)


def test_a_warning_fails_the_build(tmp_path):
    for folder in ("notebooks", "exercises"):
        (tmp_path / folder).mkdir()
        shutil.copy(notebooks_in(folder)[0], tmp_path / folder)  # its links now lead nowhere
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    with pytest.raises(CourseError, match="02-svd"):
        write_site(tmp_path / "site", root=tmp_path)
    assert not (tmp_path / "site").exists()


@pytest.mark.parametrize("command", ["slides", "site"])
def test_a_missing_tool_gives_one_line_that_installs_it(command, tmp_path, monkeypatch):
    def absent(name):
        raise PackageNotFoundError(name)

    monkeypatch.setattr(web_assets, "distribution", absent)
    with pytest.raises(SystemExit, match=r"\A[^\n]*python -m pip install [^\n]*myst-nb[^\n]*\Z"):
        main([command, "--out", str(tmp_path)])
