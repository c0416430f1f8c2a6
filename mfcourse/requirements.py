"""What each extra of pyproject.toml installs, as the installed package records it."""

from importlib.metadata import requires


def requirements_of(extra: str) -> list[str]:
    lines = (line.partition(";") for line in requires("mfcourse") or [])
    return [name.strip() for name, _, marker in lines if extra in marker]


def install_command(extra: str) -> str:
    """A command that works wherever the course came from: it names only public packages."""
    return "python -m pip install " + " ".join(f'"{name}"' for name in requirements_of(extra))
