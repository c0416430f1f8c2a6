"""The words in a notebook's code: its comments, and the text between its quotation marks.

Each edition's code is the English code with these replaced, so a lesson needs no `_("...")`.
"""

import re
from collections.abc import Callable, Iterator

# A comment or a string. Only one of the four groups matches: the text inside.
_PIECE = re.compile(
    r"""\#[ ]*(.*) | "{3}((?s:.*?))"{3} | "((?:\\.|[^"\\\n])*)" | '((?:\\.|[^'\\\n])*)'""",
    re.VERBOSE,
)
_FIELD = re.compile(r"\{[^{}]*\}")
# A column's width may have to change with the words, and so may the mark between thousands.
_WIDTH_OR_COMMA = re.compile(r":[<>^]?(\d+\}|\d*,)")


def words_of(code: str) -> Iterator[str]:
    for piece in _PIECE.finditer(code):
        text = piece[piece.lastindex or 0]
        if re.search("[A-Za-z]{2}", _FIELD.sub("", text)) or _has_words_in_a_field(text):
            yield text


def _has_words_in_a_field(text: str) -> bool:
    fields = _FIELD.findall(text)
    return any(_WIDTH_OR_COMMA.search(field) or any(words_of(field)) for field in fields)


def with_words(code: str, translate: Callable[[str], str]) -> str:
    def translated(piece: re.Match[str]) -> str:
        start, end = piece.span(piece.lastindex or 0)
        words = code[start:end] and translate(code[start:end])
        return code[piece.start() : start] + words + code[end : piece.end()]

    return _PIECE.sub(translated, code)
