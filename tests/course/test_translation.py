"""The Vietnamese edition follows the English, cell by cell."""

import pytest

from mfcourse.material import ROOT, notebooks_in
from mfcourse.publishing.exercises import make_exercise
from mfcourse.publishing.notebook_files import read, source
from mfcourse.publishing.translation import (
    faults,
    header,
    read_passages,
    translate,
    translation_path,
)

ENGLISH = {path: read(path) for path in notebooks_in("notebooks")} | {
    ROOT / "exercises" / path.name: make_exercise(read(path)) for path in notebooks_in("solutions")
}
CELL = {
    "id": "a",
    "cell_type": "markdown",
    "source": "1,984 cells, 0.95: $p = 0.5$ [x](../exercises/x)",
}
GOOD = "1.984 ô, 0,95: $p = 0{,}5$ [x](../exercises/x)"


@pytest.mark.parametrize("path", ENGLISH, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_cell_has_a_current_and_faithful_translation(path):
    passages = read_passages(translation_path(path))
    assert [(cell["id"], fault) for cell, fault in faults(ENGLISH[path], passages)] == []


def test_a_faithful_translation_is_used_with_its_links_moved():
    assert not list(faults({"cells": [CELL]}, {header(CELL): GOOD}))
    (cell,) = translate({"cells": [CELL]}, {header(CELL): GOOD})["cells"]
    assert source(cell) == GOOD.replace("../exercises/", "../../exercises/vi/")


@pytest.mark.parametrize(("old", "new"), [("0,95", "0,59"), ("1.984", "1,984"), ("p =", "q =")])
def test_a_changed_number_or_formula_is_named(old, new):
    ((cell, fault),) = faults({"cells": [CELL]}, {header(CELL): GOOD.replace(old, new)})
    assert cell == CELL and "lacks" in fault


def test_changed_english_is_named_and_shown_in_english():
    notebook, passages = {"cells": [CELL | {"source": "New words"}]}, {header(CELL): GOOD}
    assert [fault for _, fault in faults(notebook, passages)] == ["the English has changed"]
    assert source(translate(notebook, passages)["cells"][0]) == "New words"
