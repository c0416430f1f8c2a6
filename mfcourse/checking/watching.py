"""Noticing when an answer hands its work to something that is already finished."""

import inspect
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any


@contextmanager
def watch(forbidden: Iterable[Any]) -> Iterator[list[str]]:
    """Yield a list that collects the names of forbidden things as they are called.

    It watches calls, not imports, so a scratch cell may compare with `mfcore`. A call
    that `mfcore` makes to itself does not count: `als` may be allowed, its kernel not.
    """
    things = list(forbidden)
    functions = {thing.__code__: thing.__name__ for thing in things if inspect.isfunction(thing)}
    classes = tuple(thing for thing in things if inspect.isclass(thing))
    used: list[str] = []

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        code = frame.f_code
        name = functions.get(code)
        if name is None and code.co_argcount and _in(frame, "mfcore", "mfcourse.problem_sets"):
            owner = frame.f_locals.get("self")
            name = next((cls.__name__ for cls in classes if isinstance(owner, cls)), None)
        if name and not used and not _in(frame.f_back, "mfcore"):
            used.append(name)

    earlier = sys.gettrace()
    sys.settrace(on_call if things else earlier)
    try:
        yield used
    finally:
        sys.settrace(earlier)


def _in(frame: FrameType | None, *packages: str) -> bool:
    return frame is not None and str(frame.f_globals.get("__name__")).startswith(packages)
