"""In every language, feedback points to what its reader can find, and the sets can be solved."""

import os
import re
from functools import cache

import pytest

from mfcourse.checking.written import prose
from mfcourse.language import LANGUAGES, _, speaking
from mfcourse.material import ROOT
from mfcourse.notebook_files import read, write
from mfcourse.problem_sets.cells import code
from mfcourse.publishing.translation import translate
from tests.problem_sets.students import SETS, solved_notebook

each_language = pytest.mark.parametrize("lang", LANGUAGES)
each_set = pytest.mark.parametrize("number", SETS)

# An apostrophe has a letter on both sides, and an argument's value follows "=".
QUOTED = re.compile(r"""(?<![\w=])['"“«](.+?)['"”»](?!\w)""")
CITED = re.compile(rf"lesson (\d+)|{QUOTED.pattern}(, above)?")


@cache
def headings(folder, number, lang):
    edition = ROOT / folder / ("" if lang == "en" else lang)
    text = "\n".join(map(prose, read(edition / SETS[number].path.name)["cells"]))
    return [line.replace("`", "").strip('"“”') for line in re.findall(r"^#+ (.+)", text, re.M)]


def citations(advice):
    """(folder, number, heading) for each that the English quotes; no number for the set's own."""
    lesson = None
    for number, heading, above in CITED.findall(advice):
        lesson = int(number) if number else lesson
        if above:
            yield "exercises", None, heading
        elif heading and lesson:
            yield "notebooks", lesson, heading


@each_language
@each_set
def test_advice_cites_each_heading_as_the_edition_spells_it(number, lang):
    marked = SETS[number].worked.values()
    cited = [
        (m.advice, *c) for w in marked for m in w.marking.mistakes for c in citations(m.advice)
    ]
    assert cited
    for advice, folder, lesson, heading in cited:
        english, theirs = (headings(folder, lesson or number, each) for each in ("en", lang))
        assert heading in english, advice
        with speaking(lang):
            said = _(advice)
        assert dict(zip(english, theirs, strict=True))[heading] in QUOTED.findall(said), said
        assert not lesson or re.search(rf"\b{lesson}, ", said), said


@each_language
@each_set
def test_feedback_gives_the_titles_as_the_exercise_spells_them(number, lang):
    title, *others = headings("exercises", number, lang)
    by_id = dict(re.findall(r"^(\d+\.\d+) (?:★ )?(.+) \(", "\n".join(others), re.M))
    with speaking(lang):
        assert _(SETS[number].title) == title
        assert {id_: _(q.title) for id_, q in SETS[number].questions.items()} == by_id


@pytest.mark.skipif(not os.environ.get("CI"), reason="it runs every experiment: set CI=true")
@pytest.mark.parametrize("lang", LANGUAGES[1:])
@each_set
def test_a_translated_set_is_solved_with_the_same_numbers(
    number, lang, capsys, tmp_path, monkeypatch
):
    def numbers(text):
        return sorted(re.findall(r"-?\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3})", "", text)))

    english, names = solved_notebook(number), {"__name__": "__main__"}
    translated = translate(english, ROOT / "exercises" / SETS[number].path.name, lang)
    write(translated, tmp_path / "set.ipynb")  # where check looks for the written answers
    monkeypatch.chdir(tmp_path)
    # The last cell goes through every answer again.
    pairs = list(zip(english["cells"], translated["cells"], strict=True))[:-1]
    with speaking("en"):  # which is restored after the notebook has chosen its own
        for ours, theirs in pairs:
            exec(code(theirs), names)
            saved = "".join("".join(out.get("text", "")) for out in ours.get("outputs", []))
            printed = capsys.readouterr().out
            assert printed.count("✓") == saved.count("✓"), printed
            assert numbers(printed) == numbers(saved), printed
