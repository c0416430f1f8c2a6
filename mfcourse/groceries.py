"""The grocer's log that ships with the course. Its terms are in data/NOTICE.md."""

from dataclasses import dataclass, replace
from importlib.resources import files

import numpy as np

from mfcore import Ratings
from mfcore.arrays import Vector
from mfcore.data.ids import IdTable


@dataclass(frozen=True, repr=False)
class Groceries:
    """A slice of Complete Journey (84.51°): a year of a grocer's baskets.

    `log` has the quantity and the time of every purchase. A product's id is its name and number,
    such as "bananas, 40 lb [1082185]". `texts` gives each product's type, category and kind of
    brand. `vectors` gives all-MiniLM-L6-v2's 384 numbers for that text, scaled to length 1.
    `households` has "age", "income", "household_size" and "kids_count", where they are known.
    """

    log: Ratings
    texts: dict[str, str]
    vectors: dict[str, Vector]
    households: dict[int, dict[str, str]]


def load_groceries() -> Groceries:
    """The grocer's log, with its products' words and its households' details."""
    with (files("mfcourse") / "data" / "groceries.npz").open("rb") as file:
        data = dict(np.load(file))
    names, rows = data["name"].tolist(), data["text_of_product"]
    lines = Ratings.from_columns(
        data["household"], data["product"], data["quantity"], data["time"], keep_repeats=True
    )
    vectors = data["vector"] / np.linalg.norm(data["vector"], axis=1, keepdims=True)
    details = [
        dict(zip(data["detail_names"].tolist(), row, strict=True))
        for row in data["details"].tolist()
    ]
    return Groceries(
        replace(lines, item_ids=IdTable(names, "item")).as_log(),
        dict(zip(names, data["text"][rows].tolist(), strict=True)),
        dict(zip(names, vectors[rows], strict=True)),
        dict(zip(data["known_household"].tolist(), details, strict=True)),
    )
