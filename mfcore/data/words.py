"""Texts and categories as features: TF-IDF."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from mfcore import settings
from mfcore.data.features import MOST_FEATURES, ItemFeatures
from mfcore.data.ids import Id, IdTable
from mfcore.data.reading.cells import is_blank
from mfcore.sparse import SparseRows

_TONES = "\u0300\u0301\u0303\u0309\u0323"  # of Vietnamese, which writes both hòa and hoà


def word_features(texts: Mapping[Id, Any], most_words: int = 3000) -> ItemFeatures:
    """{item id: numbers} from `texts`, which is {item id: a text, or a list of categories}.

    A text gives its words and its pairs of neighbouring words, since many things have a name of
    two, as "ice cream" and "cà phê" do. Case does not matter, but accents do. A category is one
    word, whatever it holds. The `most_words` commonest that two items share are kept, in `.words`.

    A word's number is (1 + ln of its count in the text) × √(1 + ln(texts / texts that have it)).
    That is TF-IDF, with a root so that a rare word does not drown a genre.
    Each item's numbers are then scaled to length 1.
    """
    if not hasattr(texts, "items") or hasattr(texts, "columns"):
        raise ValueError(
            "word_features takes {item id: text}. From a frame, pass "
            'dict(zip(frame["item"], frame["text"])).'
        )
    most_words = settings.whole_number("most_words", most_words, 1, MOST_FEATURES)
    given = list(texts.items())
    counts = [Counter(_words_of(text)) for _, text in given]
    n_texts_with = Counter(word for count in counts for word in count)
    commonest = sorted(n_texts_with, key=lambda word: (-n_texts_with[word], word))[:most_words]
    words = [word for word in commonest if n_texts_with[word] > 1]
    if not words:
        raise ValueError("No two of these texts share a word, so they say nothing of each other.")

    column = {word: n for n, word in enumerate(words)}
    rarity = {word: math.sqrt(1 + math.log(len(given) / n_texts_with[word])) for word in words}
    cells = [
        (row, column[word], (1 + math.log(n)) * rarity[word])
        for row, count in enumerate(counts)
        for word, n in count.items()
        if word in column
    ]
    rows, columns, values = map(np.array, zip(*cells, strict=True))
    F = SparseRows.of(rows, columns, values, (len(given), len(words))).unit_rows()
    return ItemFeatures(F, IdTable([id_ for id_, _ in given], "item"), words)


def _words_of(text: object) -> list[str]:
    if isinstance(text, Iterable) and not isinstance(text, str):
        return [_one_spelling(str(name).strip()) for name in text if not is_blank(name)]
    if is_blank(text):
        return []
    # Letters, their marks and digits. A pattern's \w would cut a Hindi word at each vowel.
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in str(text))
    words = list(map(_one_spelling, unicodedata.normalize("NFKC", spaced).split()))
    return words + [f"{first} {second}" for first, second in pairwise(words)]


def _one_spelling(word: str) -> str:
    """In lower case, with the tone of a final oa, oe or uy on its first letter."""
    letters = unicodedata.normalize("NFD", word.casefold())
    letters = re.sub(rf"(o(?=[ae])|(?<!q)u(?=y))(.)([{_TONES}])(?!\w)", r"\1\3\2", letters)
    return unicodedata.normalize("NFC", letters)
