"""Which edition a notebook is of, by its cells alone: Colab keeps no metadata."""

import re
import unicodedata
from collections import Counter

from mfcourse.checking.written import spellings
from mfcourse.language import LANGUAGES, N_

_CHOICE = re.compile(r"""^(?:mfcourse\.)?use_language\((?:lang ?= ?)?["'](\w+)["']""", re.MULTILINE)
_UNIT = re.compile(r"^## +\d+\.\d+ .*\([\d.,]+ ?(.+)\)", re.MULTILINE)
_UNITS = {lang: words.strip("(2 )") for lang, words in spellings(N_("(2 points)")).items()}


def language_of(texts: list[tuple[str, str]]) -> str:
    """The one that its code chooses last; or else that of the "(2 points)" in most headings."""
    code = "\n".join(text for kind, text in texts if kind == "code")
    if chosen := [lang for lang in _CHOICE.findall(code) if lang in LANGUAGES]:
        return str(chosen[-1])
    prose = "\n".join(text for kind, text in texts if kind != "code")
    units = Counter(_UNIT.findall(unicodedata.normalize("NFC", prose)))
    return max(_UNITS, key=lambda lang: units[_UNITS[lang]])
