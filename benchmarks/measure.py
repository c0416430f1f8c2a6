"""Timing one piece of work in a process of its own, and printing the comparison."""

import ctypes
import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # how far the process grew beyond its inputs
    quality: float | None  # RMSE or NDCG

    def __str__(self) -> str:
        quality = "" if self.quality is None else f" scores {self.quality:.4f}"
        return f"{1000 * self.seconds:10.2f} ms {self.megabytes:5.0f} MB{quality}"


def measure(work: Callable[[], Any], score: Callable[[Any], float] | None = None) -> Cost:
    """The best of up to five runs, fewer once 3 s are spent. `score` judges the result, untimed."""
    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def in_child() -> None:
        ctypes.CDLL(None).malloc_trim(0)  # or what the parent freed would be reused uncounted
        Path("/proc/self/clear_refs").write_text("5", encoding="ascii")  # resets the peak
        before, times, peak = _peak_bytes(), [], 0
        while len(times) < 5 and sum(times) < 3:
            start = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - start)
            peak = peak or _peak_bytes()
        sender.send(Cost(min(times), max(0, peak - before) / 1e6, score and score(result)))

    child = context.Process(target=in_child)
    child.start()
    sender.close()
    cost: Cost = receiver.recv()
    child.join()
    return cost


def _peak_bytes() -> int:
    status = Path("/proc/self/status").read_text(encoding="ascii")
    return 1024 * int(status.split("VmHWM:")[1].split()[0])


def compare(label: str, ours: Cost, peer: Cost) -> float:
    """Print one row, and return how many times faster we are."""
    ratio = peer.seconds / ours.seconds
    print(f"{label:44} ours {ours} | peer {peer} | {ratio:7.2f}×", flush=True)
    return ratio


def report(label: str, ours: Cost) -> None:
    print(f"{label:44} ours {ours}", flush=True)


def sum_up(ratios: list[float]) -> None:
    print(f"geometric mean {geometric_mean(ratios):.2f}×, lowest {min(ratios):.2f}×", flush=True)
