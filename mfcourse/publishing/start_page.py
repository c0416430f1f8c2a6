"""The notebook that JupyterLab opens first: the map of the course, with a link to everything."""

import re
from collections.abc import Iterable
from pathlib import Path

from mfcourse import material
from mfcourse.notebook_files import METADATA, Cell, Notebook, read, title, with_source
from mfcourse.publishing.translation import translate

START = "start.ipynb"


def start_page(editions: Iterable[str], root: Path) -> Notebook:
    """A cell for each edition. In its template, `[lessons 1-8]` stands for rows of links."""
    cells = [_page(lang, root) for lang in sorted(editions)]
    return {"cells": cells, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}


def _page(lang: str, root: Path) -> Cell:
    edition = "" if lang == "en" else f"{lang}/"
    rows = {}
    for path in material.notebooks_in("notebooks", root=root):
        lesson = read(path)
        if lang != "en":
            lesson = translate(lesson, path, lang)
        number = int(path.name[:2]) if path.name[:2].isdigit() else 0  # 0 is the appendix
        practice = f"[{number}](exercises/{edition}{path.name})" if number else ""
        rows[number] = f"| [{title(lesson)}](notebooks/{edition}{path.name}) | {practice} |"

    def listed(match: re.Match[str]) -> str:
        return "\n".join(row for n, row in rows.items() if int(match[1]) <= n <= int(match[2]))

    text = re.sub(r"\[lessons (\d+)-(\d+)\]", listed, material.template_in(lang, "start"))
    return with_source({"cell_type": "markdown", "id": lang, "metadata": {}}, text.strip())
