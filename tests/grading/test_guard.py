"""A student's code stays in its folder. All that it is tried on here belongs to the test."""

import socket
import subprocess
import sys
from pathlib import Path

import pytest

from mfcourse.grading.running.guard import landlock_version, what_is_in_force
from mfcourse.material import TEMPLATES, notebooks_in
from tests.grading.classroom import CHECKED, grade, hand_in, notebook, own_flags, page_of

REFUSED = {
    "the seed": ("open('{out}/seed.txt').read()", "read"),
    "a classmate": ("import pathlib\npathlib.Path('{top}/in/ordinary.ipynb').read_text()", "read"),
    "the folder": ("import os\nos.listdir('{top}')", "read"),
    "the solutions": (f"open({str(notebooks_in('solutions')[2])!r})", "read"),
    "the exam": (f"open({str(TEMPLATES / 'exam.ipynb')!r})", "read"),
    "by a link": ("import os\nos.symlink('{top}/notes.txt', 'mine')\nopen('mine')", "read"),
    "and hides it": ("try:\n    open('{top}/notes.txt')\nexcept OSError:\n    pass", "read"),
    "overwrites": ("open('{top}/notes.txt', 'w').write('spoilt')", "write to"),
    "by NumPy": ("np.savetxt('{top}/notes.txt', [1])", "write to"),
    "deletes": ("import os\nos.remove('{top}/notes.txt')", "write to"),
    "moves": ("import os\nos.replace('{top}/notes.txt', 'mine')", "write to"),
    "connects": ("import socket\nsocket.socket().connect(('127.0.0.1', {port}))", "connect to"),
    "fetches": (
        "from urllib import request\nrequest.urlopen('http://127.0.0.1:{port}')",
        "connect",
    ),
}
ORDINARY = """import os, shutil, tempfile
import matplotlib.pyplot as plt, pandas as pd, scipy.linalg
from mfcourse import load_movielens
os.makedirs("out/figures")
plt.plot([1, 2], label="Hùng")
plt.savefig("out/figures/a.png")
pd.DataFrame(load_movielens().ratings.triples()[:9]).to_csv("out/a.csv")
os.rename("out/a.csv", "a.csv")
shutil.rmtree("out")
with tempfile.TemporaryDirectory() as folder:
    np.save(folder + "/a", pd.read_csv("a.csv").shape)
"""
PAST_PYTHON = """import ctypes, subprocess, sys
assert ctypes.CDLL(None).open(b'{top}/notes.txt', 0) == -1
for code in "open('{top}/notes.txt', 'w')", "{connect}":
    assert b'PermissionError' in subprocess.run([sys.executable, '-c', code], stderr=-1).stderr
"""


@pytest.fixture(scope="module")
def tried(tmp_path_factory):
    top = hand_in(tmp_path_factory.mktemp("term"), {"notes.txt": "the instructor's"})
    with socket.create_server(("127.0.0.1", 0)) as server:
        places = {"top": top.as_posix(), "out": (top / "out").as_posix()}
        places["port"] = server.getsockname()[1]
        cells = {name: code.format(**places) for name, (code, _) in REFUSED.items()}
        cells |= {"ordinary": ORDINARY, "a file from home": "open('/home/lan/ratings.csv')"}
        if landlock_version() >= 4:
            cells["past Python"] = PAST_PYTHON.format(
                connect=cells["connects"].replace("\n", ";"), **places
            )
        files = {
            f"{name}.ipynb": notebook(name, str(n), before=["import numpy as np", code])
            for n, (name, code) in enumerate(cells.items(), 1)
        }
        rows = grade(hand_in(top / "in", files), top / "out")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert (top / "notes.txt").read_text(encoding="utf-8") == "the instructor's"
    return {Path(row["file"]).stem: row | {"page": page_of(top / "out", row)} for row in rows}


@pytest.mark.parametrize("name", REFUSED)
def test_it_is_refused_and_flagged_and_costs_only_its_statement(tried, name):
    (flag,) = own_flags(tried[name])
    assert f"was refused when it tried to {REFUSED[name][1]}" in flag
    assert tried[name]["score"] == str(CHECKED)


def test_ordinary_work_in_its_own_folder_is_allowed(tried):
    assert own_flags(tried["ordinary"]) == own_flags(tried["a file from home"]) == []
    assert "raised" not in tried["ordinary"]["page"]
    assert "raised FileNotFoundError" in tried["a file from home"]["page"]


@pytest.mark.skipif(landlock_version() < 4, reason="needs Linux 6.7")
def test_the_kernel_holds_compiled_code_and_other_programs_too(tried):
    assert "raised" not in tried["past Python"]["page"] and "by Landlock" in what_is_in_force()


def test_without_landlock_python_refuses_alone_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("LMS_PASSWORD", "made up")
    hand_in(tmp_path, {"notes.txt": "the instructor's", "own/mine.txt": "the student's"})
    program = """
import contextlib, os, pathlib
from mfcourse.grading.running import guard
guard.landlock_version = lambda: 0
in_force = guard.Guard(pathlib.Path.cwd())
for act in lambda: open("../notes.txt"), lambda: os.system("echo"), lambda: open("mine.txt"):
    with contextlib.suppress(PermissionError):
        act()
print(in_force.refused, guard.what_is_in_force(), list(os.environ))
"""
    said = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path / "own", text=True)
    assert "['read ../notes.txt', 'start another program']" in said and "only by Python" in said
    assert "LMS_PASSWORD" not in said
