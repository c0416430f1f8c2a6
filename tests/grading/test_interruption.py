"""Stopping a run keeps what is finished and leaves no process behind."""

import signal
import subprocess
import sys
import time

import psutil
import pytest

from tests.grading.classroom import CHECKED, grade, hand_in, notebook, rows


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_run_can_be_resumed(tmp_path, stop):
    runs, looping, out = tmp_path / "runs", tmp_path / "looping", tmp_path / "out"
    files = {
        "a.ipynb": notebook(after=[f"open({str(runs)!r}, 'a').write('x')"]),
        "b.ipynb": notebook(after=[f"open({str(looping)!r}, 'w')\nwhile True: pass"]),
    }
    folder = hand_in(tmp_path / "in", files)
    command = [sys.executable, "-m", "mfcourse", "grade", folder, "--out", out, "--workers", "1"]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as run:
        while not looping.exists() and run.poll() is None:
            time.sleep(0.05)
        family = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(stop)
    assert run.returncode == 130
    _, left = psutil.wait_procs(family, timeout=3)
    assert family and not [p for p in left if p.status() != psutil.STATUS_ZOMBIE]
    assert [row["score"] for row in rows(out / "gradebook-unfinished.csv")] == [str(CHECKED)]

    hand_in(folder, {"b.ipynb": notebook()})
    assert [row["score"] for row in grade(folder, out)] == [str(CHECKED)] * 2
    assert runs.read_bytes() == b"x"  # the first notebook was not run again
