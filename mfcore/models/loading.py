"""Opening a file that `saving.py` wrote, in this release or an earlier one."""

import json
import zipfile
import zlib
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from mfcore.data.ids import IdTable
from mfcore.models.format_1 import upgraded
from mfcore.models.saving import CLASSES, COLLECTIONS, FORMAT

_BIT_GENERATORS = ("MT19937", "PCG64", "PCG64DXSM", "Philox", "SFC64")


class _WhichClassError(Exception):
    """The file holds a model of someone's own, whose class cannot be found."""


def load(path: str | PathLike[str]) -> Any:
    """The model that `save` wrote to `path`. Define a class of your own before loading it."""
    with Path(path).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                if archive.testzip() is not None:
                    raise ValueError("a checksum is wrong")
            file.seek(0)
            arrays = dict(np.load(file, allow_pickle=False))
            description = json.loads(arrays["description"].tobytes())
            if description["format"] in (1, FORMAT):
                return _decode(description["model"], arrays, description["format"])
            problem = (
                f"has format {description['format']}, from a newer release: this one reads "
                f"formats 1 to {FORMAT}. Upgrade to open it."
            )
        except _WhichClassError as error:
            problem = f"holds a {error}"
        except (
            *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),
            *(LookupError, TypeError, ValueError),
        ) as error:
            problem = f"is damaged, or is not a saved model ({error}). Save the model again."
    raise ValueError(f"{path} {problem}")


def _decode(node: Any, arrays: dict[str, Any], version: int) -> Any:
    def decode(part: Any) -> Any:
        return _decode(part, arrays, version)

    if not isinstance(node, dict):
        return node
    ((kind, content),) = node.items()
    if kind == "array":
        return arrays[content]
    if kind == "range":
        return range(*content)
    if kind == "ids":
        return IdTable(*map(decode, content))
    if kind == "generator":
        return _generator(decode(content))
    if kind == "random state":
        rng = np.random.RandomState()
        rng.set_state(decode(content))
        return rng
    if kind == "dict":
        return {decode(key): decode(value) for key, value in content}
    if kind != "object":
        collection = COLLECTIONS[kind]  # a named tuple has `_make`
        return getattr(collection, "_make", collection)(map(decode, content))
    name, state = content[0], {key: decode(part) for key, part in content[1].items()}
    if version == 1 and name == "IdTable":
        return IdTable(state["_ids"], state["kind"])
    thing: object = object.__new__(_class_called(name))
    vars(thing).update(upgraded(type(thing), state) if version == 1 else state)
    return thing


def _class_called(name: str) -> type:
    """A class may move between a notebook and a module, but another module's is another class."""
    if name in CLASSES:
        return CLASSES[name]
    short, _, module = name.partition(" in ")
    found = [known for known in CLASSES if known.startswith(f"{short} in ")]
    if module not in ("", "__main__"):  # format 1 names no module
        found = [known for known in found if known.endswith(" in __main__")]
    if not found:
        raise _WhichClassError(f"{name}, which is not defined here. Import or define it first.")
    if len(found) > 1:
        raise _WhichClassError(
            f"{short}, which could be any of {found}. Import only the right one."
        )
    return CLASSES[found[0]]


def _generator(state: dict[str, Any]) -> np.random.Generator:
    if state["bit_generator"] not in _BIT_GENERATORS:
        raise ValueError("no such generator")
    bits = getattr(np.random, state["bit_generator"])()
    bits.state = state
    return np.random.Generator(bits)
