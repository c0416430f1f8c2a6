"""Keeping a student's code in its own folder, and off the network.

Python's audit hook refuses what ordinary code asks for, and so can say what that was. On Linux
the kernel's Landlock refuses the same of any code, and of whatever that code starts.
"""

import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import mfcore
import mfcourse

_COURSE = Path(mfcourse.__path__[0]).resolve()
_WITH_ANSWERS = (_COURSE / "material", _COURSE / "publishing")
_OF_PYTHON = ("bin", "lib", "lib64", "share", "DLLs", "Library", "pyvenv.cfg")
_OF_THE_SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"),
    *("/usr/share", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/etc/os-release"),
    *("/dev/urandom", "/proc/cpuinfo", "/proc/meminfo", "/proc/self/maps", "/sys/devices/system"),
    *("/sys/fs/cgroup", "/System/Library", "/Library/Fonts", "C:/Windows/Fonts"),
)
# The beginnings of the environment's names that stay. Others may hold the instructor's passwords.
_SETTINGS = (
    "HOME",
    "LANG",
    "LC_",
    "LD_",
    "MPL",
    "OMP_",
    "OPENBLAS_",
    "PATH",
    "PYTHON",
    "SYSTEM",
    "TZ",
    "USERPROFILE",
)
_FOR_LOCKS = Path("/dev/shm")  # where multiprocessing keeps them
_LANDLOCK_WITH_TCP = 4  # the version that came with Linux 6.7

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# For each of these events, which of its arguments are paths that it changes.
_CHANGES = {"os.rename": (0, 1), "os.link": (0, 1), "os.symlink": (1,), "sqlite3.connect": (0,)} | {
    f"os.{name}": (0,)
    for name in ("chmod", "chown", "mkdir", "remove", "rmdir", "truncate", "utime")
}
_CONNECTIONS = {f"socket.{name}" for name in ("bind", "connect", "sendmsg", "sendto")}
_LOOK_UPS = {f"socket.{name}" for name in ("getaddrinfo", "gethostbyaddr", "gethostbyname")}
_PROGRAMS = {"subprocess.Popen"} | {
    f"os.{name}" for name in ("exec", "posix_spawn", "spawn", "startfile", "system")
}


def landlock_version() -> int:
    """0 where the kernel has none."""
    if sys.platform == "linux":
        import py_landlock

        with suppress(py_landlock.LandlockError):
            return int(py_landlock.get_abi_version())
    return 0


def what_is_in_force() -> str:
    """For the instructor."""
    version, kept = landlock_version(), "Students' code was kept to its own folder and offline"
    if version >= _LANDLOCK_WITH_TCP:
        return f"{kept} by Landlock. It does not stop UDP or local sockets, if Python is bypassed."
    if version:
        return f"{kept}: files by Landlock, connections only by Python, which can be bypassed."
    return f"{kept} only by Python. That stops ordinary code, but not ctypes or a compiled library."


class Guard:
    """Once it is made, it cannot be undone. Make it before starting any thread."""

    def __init__(self, folder: Path) -> None:
        self.refused: list[str] = []
        self._writable = {folder.resolve(), Path(os.devnull).resolve()}
        self._readable = {*self._writable, *_needed()}
        self._listable = {*self._readable, *_libraries()}  # an import lists before it reads
        self._has_landlock = landlock_version() > 0

        # Nothing that Python does unasked should be refused, or everyone would be flagged.
        sys.dont_write_bytecode = True
        sys.path[:] = [entry for entry in sys.path if _is_in(entry, self._listable)]
        for name in [name for name in os.environ if not name.startswith(_SETTINGS)]:
            del os.environ[name]
        os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
        if self._has_landlock:
            self._tell_the_kernel()
        sys.addaudithook(self._audit)

    def _tell_the_kernel(self) -> None:
        from py_landlock import AccessFs, Landlock

        def allow(path: Path, of_a_file: AccessFs, of_a_folder: AccessFs) -> None:
            if path.exists():
                rules.add_path_rule(path, access=of_a_folder if path.is_dir() else of_a_file)

        rules, to_read = Landlock(strict=False), AccessFs.READ_FILE | AccessFs.EXECUTE
        for path in self._readable:
            allow(path, to_read, to_read | AccessFs.READ_DIR)
        for path in filter(Path.is_dir, self._listable - self._readable):
            rules.add_path_rule(path, access=AccessFs.READ_DIR)
        to_write = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
        all_but_devices = ~(AccessFs.MAKE_BLOCK | AccessFs.MAKE_CHAR)
        for path in (*self._writable, _FOR_LOCKS):
            allow(path, to_write, all_but_devices)
        rules.apply()

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and arguments[2] & _WRITING:
            self._check_change(arguments[0])
        elif event == "open":
            self._check_reading(arguments[0], self._readable)
        elif event in ("os.listdir", "os.scandir"):
            self._check_reading(arguments[0] or ".", self._listable)
        elif event in _CHANGES and not (event == "os.mkdir" and os.path.isdir(arguments[0])):
            for place in _CHANGES[event]:
                self._check_change(arguments[place])
        elif event in _CONNECTIONS:
            address = arguments[1]
            is_own = isinstance(address, str) and "\0" not in address  # a file, if it is in here
            if address is not None and not (is_own and _is_in(address, self._writable)):
                self._refuse(f"connect to {address!r}")
        elif event in _LOOK_UPS:
            self._refuse(f"connect to {arguments[0]!r}")
        elif event in _PROGRAMS and not self._has_landlock:  # this hook would not follow it
            self._refuse("start another program")

    def _check_reading(self, path: Any, allowed: set[Path]) -> None:
        # A file from the student's own computer is simply missing, and that is the better error.
        if not _is_in(path, allowed) and os.path.exists(path):
            self._refuse(f"read {os.fsdecode(path)}")

    def _check_change(self, path: Any) -> None:
        if not _is_in(path, self._writable):
            self._refuse(f"write to {os.fsdecode(path)}")

    def _refuse(self, what: str) -> None:
        self.refused.append(what[:200])
        raise PermissionError(f"When it is graded, a notebook may not {what}")


def _is_in(path: Any, places: set[Path]) -> bool:
    if isinstance(path, int):  # a file that is already open
        return True
    real = Path(os.path.realpath(os.fsdecode(path)))
    return real in places or not places.isdisjoint(real.parents)


def _libraries() -> set[Path]:
    """Not all of `sys.path`, which may hold the instructor's own folder."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]
    folders += [site.getusersitepackages(), *mfcore.__path__, *mfcourse.__path__, *_OF_THE_SYSTEM]
    folders += [f"{top}/{name}" for top in (sys.prefix, sys.base_prefix) for name in _OF_PYTHON]
    return {Path(folder).resolve() for folder in folders}


def _needed() -> Iterator[Path]:
    """Landlock can only allow. So a folder with answers in it is allowed part by part."""
    waiting = list(_libraries())
    while waiting:
        path = waiting.pop()
        if any(path in secret.parents for secret in _WITH_ANSWERS):
            waiting += [part for part in path.iterdir() if not part.is_symlink()]
        elif path not in _WITH_ANSWERS:
            yield path
