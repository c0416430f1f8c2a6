"""Imports go one way, and the two lists of requirements agree."""

import ast
import subprocess
import sys
import tomllib

from mfcourse.material import ROOT


def test_mfcore_imports_only_numpy_and_never_prints():
    allowed = {"mfcore", "numpy", *sys.stdlib_module_names}
    for path in (ROOT / "mfcore").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                assert {alias.name.split(".")[0] for alias in node.names} <= allowed, path
            if isinstance(node, ast.ImportFrom):
                assert node.module.split(".")[0] in allowed, path
            assert not (isinstance(node, ast.Name) and node.id == "print"), path


def test_mfcore_and_the_command_load_nothing_but_numpy():
    program = """
import sys
before = set(sys.modules)
import mfcore, mfcore.experiments, mfcourse.cli, mfcourse.publishing.handout
loaded = {name.split(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names
print(*sorted(name for name in loaded if "cython" not in name and name[0] != "_"))
"""
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert loaded.split() == ["mfcore", "mfcourse", "numpy"]


def test_requirements_txt_is_the_course_extra_and_the_package():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = (ROOT / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert listed == [*project["optional-dependencies"]["course"], "-e ."]
