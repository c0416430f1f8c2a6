"""Stopping a run keeps what is finished and leaves no process behind."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.grading.classroom import CHECKED, grade, hand_in, in_ridge, notebook, rows


@pytest.fixture
def looping(tmp_path, monkeypatch):
    """A file that makes `loop_while` hang. A worker's folder is made beside it."""
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "looping").touch()
    return tmp_path / "looping"


def loop_while(sign):
    return f"import os\nwith open('begun', 'x'):\n    while os.path.exists({str(sign)!r}): pass"


def wait_for(sign, run):
    while not list(sign.parent.glob("mfcourse-*/begun")) and run.poll() is None:
        time.sleep(0.05)
    return psutil.Process(run.pid).children(recursive=True)


def assert_ended(family):
    _, left = psutil.wait_procs(family, timeout=3)
    assert family and not [p for p in left if p.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_can_be_resumed(tmp_path, stop, looping, capsys):
    out = tmp_path / "out"
    files = {
        "a.ipynb": notebook("Lan", "1"),
        "b.ipynb": notebook("Minh", "2", after=[loop_while(looping)]),
    }
    folder = hand_in(tmp_path / "in", files)
    command = [sys.executable, "-m", "mfcourse", "grade", folder, "--out", out, "--workers", "1"]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as run:
        family = wait_for(looping, run)
        run.send_signal(stop)
    assert run.returncode == 130
    assert_ended(family)
    assert [row["score"] for row in rows(out / "gradebook-unfinished.csv")] == [str(CHECKED)]

    looping.unlink()
    assert [row["score"] for row in grade(folder, out)] == [str(CHECKED)] * 2
    assert not (out / "gradebook-unfinished.csv").exists()
    assert "1/1" in capsys.readouterr().err  # the first notebook was not run again


LINGERERS = """import subprocess, sys, threading, time
threading.Thread(target=time.sleep, args=[60]).start()
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"])"""


def test_a_second_run_is_refused_and_a_killed_one_leaves_nothing_running(tmp_path, looping):
    out = tmp_path / "out"
    folder = hand_in(tmp_path / "in", {"a": notebook(after=[LINGERERS, loop_while(looping)])})
    with subprocess.Popen([sys.executable, "-m", "mfcourse", "grade", folder, "--out", out]) as run:
        family = wait_for(looping, run)
        with pytest.raises(SystemExit, match="Another run is grading"):
            grade(folder, out)
        run.kill()
    assert_ended(family)
    looping.unlink()
    assert grade(folder, out)[0]["score"] == str(CHECKED)


def test_ctrl_c_in_a_worker_is_not_the_students_fault(tmp_path):
    """On Windows it reaches every process of the console."""
    interrupted = notebook("", "", in_ridge("import signal\nsignal.raise_signal(signal.SIGINT)"))
    (row,) = grade(hand_in(tmp_path / "in", {"a": interrupted}), tmp_path / "out")
    assert row["score"] == str(CHECKED)
