"""Reading and writing notebooks as plain dicts, in the layout that Jupyter saves."""

import hashlib
import json
from pathlib import Path
from typing import Any, TypeAlias

Notebook: TypeAlias = dict[str, Any]
Cell: TypeAlias = dict[str, Any]

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def read(path: Path) -> Notebook:
    notebook: Notebook = json.loads(path.read_text(encoding="utf-8"))
    return notebook


def as_text(notebook: Notebook) -> str:
    return json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def write(notebook: Notebook, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(as_text(notebook), encoding="utf-8", newline="\n")


def source(cell: Cell) -> str:
    return "".join(cell["source"])


def with_source(cell: Cell, text: str) -> Cell:
    return cell | {"source": text.splitlines(keepends=True)}


def tags(cell: Cell) -> list[str]:
    return list(cell["metadata"].get("tags", []))


def alt_text(output: dict[str, Any]) -> str:
    return str(output.get("metadata", {}).get("image/png", {}).get("alt", ""))


def title(notebook: Notebook) -> str:
    return source(notebook["cells"][0]).splitlines()[0].lstrip("# ")


def fingerprint(notebook: Notebook) -> str:
    """It changes with any cell's text, but not with outputs or metadata."""
    sources = json.dumps([source(cell) for cell in notebook["cells"]])
    return hashlib.sha256(sources.encode()).hexdigest()[:16]
