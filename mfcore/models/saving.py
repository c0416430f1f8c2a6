"""Lesson 16: a fitted model as a file. It is NumPy arrays and a JSON description, with no pickle.

The description holds the format's number and the model's attributes, by name. Ours keep only
public ones, so private names are free to change. `loading.py` reads it back.
"""

import json
import os
import secrets
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from mfcore._speed.ease_through_users import WeightsThroughUsers
from mfcore.algorithms.who_rated_what import ChoiceFeatures
from mfcore.data.features import ItemFeatures
from mfcore.data.ids import IdTable
from mfcore.data.lines import Source
from mfcore.data.meaning import Doubt
from mfcore.data.picks import Stars
from mfcore.data.ratings import Ratings
from mfcore.factors import Factors
from mfcore.sparse import SparseRows

FORMAT = 2

Class = TypeVar("Class", bound=type)

# All that a file can ask for. Opening one runs none of its contents, and imports nothing.
COLLECTIONS: dict[str, Any] = {
    kind.__name__: kind for kind in (list, tuple, set, Doubt, Factors, Source, Stars)
}
CLASSES: dict[str, type] = {
    cls.__name__: cls
    for cls in (ChoiceFeatures, ItemFeatures, Ratings, SparseRows, WeightsThroughUsers)
}


def register(cls: Class) -> Class:
    CLASSES[_name_of(cls)] = cls
    return cls


def state_of(thing: object) -> dict[str, Any]:
    """Its attributes, less those that it works out again when it needs them."""
    return {
        name: value
        for name, value in vars(thing).items()
        if not isinstance(getattr(type(thing), name, None), cached_property)
    }


def save(model: object, path: str | PathLike[str]) -> None:
    """Write a new file, and only then put it in the old one's place."""
    arrays: dict[str, Any] = {}
    description = json.dumps({"format": FORMAT, "model": _encode(model, "the model", arrays)})
    arrays["description"] = np.frombuffer(description.encode("ascii"), np.uint8)
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {target.parent} to save {target.name} in.")
    draft = target.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        with draft.open("wb") as file:
            np.savez(file, **arrays)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _name_of(cls: type) -> str:
    """Ours go by name alone, so that they may move. Two modules may each have a class `Mine`."""
    is_ours = cls.__module__.startswith("mfcore.")
    return cls.__name__ if is_ours else f"class {cls.__name__} in {cls.__module__}"


def _encode(value: Any, name: str, arrays: dict[str, Any]) -> Any:
    """`value` as JSON. Its arrays go into `arrays`, each once however often it is used."""
    kind = type(value)
    if isinstance(value, np.generic) and value.dtype.kind in "biufU":
        return value.item()
    if value is None or kind in (bool, int, float, str):
        return value
    if kind is np.ndarray and not value.dtype.hasobject:
        key = next((key for key, array in arrays.items() if array is value), f"a{len(arrays)}")
        arrays[key] = value
        return {"array": key}
    if kind is range:
        return {"range": [value.start, value.stop, value.step]}
    if kind is IdTable:
        return {"ids": [_encode(value[:], name, arrays), value.kind]}
    if kind is np.random.Generator:
        return {"generator": _encode(value.bit_generator.state, name, arrays)}
    if kind is np.random.RandomState:
        return {"random state": _encode(value.get_state(), name, arrays)}
    if kind in COLLECTIONS.values():
        return {kind.__name__: [_encode(part, name, arrays) for part in value]}
    if kind is dict:
        return {"dict": [[_encode(part, name, arrays) for part in pair] for pair in value.items()]}
    if _name_of(kind) in CLASSES:
        state = {key: _encode(part, key, arrays) for key, part in state_of(value).items()}
        return {"object": [_name_of(kind), state]}
    raise ValueError(
        f"Cannot save {name}, which holds a {kind.__name__}. A model may keep numbers, text, "
        "arrays of those, NumPy's generators and other models, and plain lists, tuples, sets and "
        "dicts of all these."
    )
