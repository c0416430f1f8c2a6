"""Noticing when an answer hands its work to something that is already finished."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from mfcourse.checking import finished


def watched_name(thing: Any) -> str:
    """A function or class as "package.name", which outlives a move between modules."""
    return f"{_package(thing.__module__)}.{thing.__qualname__}"


@contextmanager
def watch(forbidden: Collection[str]) -> Iterator[list[str]]:
    """Yield a list that collects the names of forbidden things as they are called.

    It watches calls, not imports, so a scratch cell may compare with `mfcore`. A call
    that a package makes to itself does not count: `als` may be allowed, its kernel not.
    """
    packages = {_package(name) for name in forbidden}
    used: list[str] = []

    def on_call(frame: FrameType, event: str, argument: object) -> None:
        package = _package(_module(frame))
        if package not in packages:
            return
        caller = _caller(frame)
        if _package(caller) == package or caller == finished.__name__:
            return
        classes = type(frame.f_locals.get("self")).__mro__
        names = [f"{package}.{frame.f_code.co_qualname}", *map(watched_name, classes)]
        used.extend(name.partition(".")[2] for name in names if name in forbidden)

    earlier = sys.gettrace()
    sys.settrace(on_call if forbidden else earlier)
    try:
        yield used
    finally:
        sys.settrace(earlier)


def _caller(frame: FrameType) -> str:
    """The module that called. A `cached_property` only passes a call on, so look behind it."""
    back = frame.f_back
    while back and _module(back) == "functools":
        back = back.f_back
    return _module(back)


def _module(frame: FrameType | None) -> str:
    return str(frame.f_globals.get("__name__")) if frame else ""


def _package(module: str) -> str:
    return module.partition(".")[0]
