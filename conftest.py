"""nbval compares only a figure's title: make it compare what is plotted. And use every core."""

import os

import nbval.kernel
import numpy as np
import pytest
from nbval.plugin import IPyNbCell

from mfcourse.demos.my_ratings import as_a_new_student
from mfcourse.publishing.answers import is_cover

_compare_text = IPyNbCell.compare_outputs
_start_kernel = nbval.kernel.start_new_kernel


def _plotted(outputs):
    return " ".join(output.get("metadata", {}).get("plotted", "") for output in outputs).split()


def _compare_text_and_figures(cell, found, saved, skip_compare=None):
    saved = [output for output in saved if not is_cover(output)]
    if not _compare_text(cell, found, saved, skip_compare):
        return False
    now, before = (np.array(_plotted(outputs), dtype=float) for outputs in (found, saved))
    cell.comparison_traceback.append(f"The figure plots {now}, but was saved with {before}.")
    return now.shape == before.shape and np.allclose(now, before, rtol=0, atol=0.021)


def _start_kernel_with_a_second_try(**options):
    """Rarely, a new kernel never answers. No cell has run yet, so this hides no fault of ours."""
    try:
        return _start_kernel(**options)
    except RuntimeError:
        return _start_kernel(**options)


IPyNbCell.compare_outputs = _compare_text_and_figures
nbval.kernel.start_new_kernel = _start_kernel_with_a_second_try


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """The whole suite runs on up to four cores. A file's tests stay together, as nbval needs."""
    is_whole_suite = config.args_source == config.ArgsSource.TESTPATHS
    is_unset = getattr(config.option, "numprocesses", 0) is None and not config.option.usepdb
    if is_whole_suite and is_unset and not hasattr(config, "workerinput"):
        config.option.numprocesses, config.option.dist = min(os.cpu_count() or 1, 4), "loadfile"
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


@pytest.fixture(autouse=True)
def no_kept_ratings():
    with as_a_new_student():
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtestloop():
    """The same for the notebooks, which take no fixtures."""
    with as_a_new_student():
        return (yield)
