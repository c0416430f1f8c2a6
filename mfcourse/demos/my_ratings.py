"""A student's own ratings, in a file beside the lesson, so that a restart loses nothing."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from mfcore.data.ids import Id
from mfcourse.language import _

_FOLDER = "MFCOURSE_RATINGS_FOLDER"


class MyRatings:
    """`stars` is {title: stars}. It starts as the `sample` that is typed in the lesson.

    If the student later edits that sample, their edits are applied to what was kept.
    """

    def __init__(self, sample: Mapping[Id, float]) -> None:
        self.path = Path(os.environ.get(_FOLDER, "."), "my-ratings.json").resolve()
        self._sample, self.stars = dict(sample), dict(sample)
        if not self.path.exists():
            return
        try:
            kept = json.loads(self.path.read_bytes())
            earlier, self.stars = dict(kept["sample"]), dict(kept["stars"])
        except (ValueError, KeyError, TypeError) as error:
            raise ValueError(
                _("{path} is damaged ({error}): mend or delete it.").format(
                    path=self.path, error=error
                )
            ) from None
        for title in earlier.keys() - sample.keys():
            if self.stars.get(title) == earlier[title]:
                del self.stars[title]
        self.stars |= {title: n for title, n in sample.items() if earlier.get(title) != n}

    def save(self) -> None:
        text = json.dumps({"stars": self.stars, "sample": self._sample}, indent=1)
        draft = self.path.with_suffix(".draft")
        draft.write_text(text, encoding="utf-8")
        draft.replace(self.path)


@contextmanager
def as_a_new_student() -> Iterator[None]:
    """Lessons that are run meanwhile neither see nor change anybody's kept ratings."""
    with TemporaryDirectory() as folder, patch.dict(os.environ, {_FOLDER: folder}):
        yield
