"""Figures of lesson 11. A dict of `Runs` is keyed by the number of random slots."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from mfcore.arrays import Matrix, Positions, Vector
from mfcore.feedback import Runs
from mfcourse.figures.canvas import BLUE, GREEN, GREY, ORANGE, RED, baseline, chart, picture

_LOOKS = {0: (RED, "-"), 1: (BLUE, "--"), 3: (GREEN, "-.")}
_BANDS = "round (line: mean of {} runs; band: the middle 80% of them)"


def _name(slots: int) -> str:
    return f"{slots or 'no'} random slot{'s' if slots > 1 else ''}"


def _curve(axes: Axes, values: Matrix, slots: int) -> None:
    """The mean over runs, named at its end, in a band that holds the middle 80% of runs."""
    colour, dashes = _LOOKS[slots]
    rounds, mean = np.arange(1, values.shape[1] + 1), values.mean(axis=0)
    low, high = np.percentile(values, [10, 90], axis=0)
    axes.fill_between(rounds, low, high, color=colour, alpha=0.15, linewidth=0)
    axes.plot(rounds, mean, color=colour, linestyle=dashes)
    axes.text(rounds[-1] + 0.6, mean[-1], _name(slots), color=colour, va="center")
    axes.set_xlim(0, 1.24 * rounds[-1])
    axes.set_xticks(range(0, rounds[-1] + 1, 10))


@picture
def plays_against_quality(quality: Vector, plays: Positions, n_best: int) -> tuple[Figure, str]:
    best = np.argsort(-quality)[:n_best]
    missed = best[plays[best] == 0]
    title = f"{len(missed)} of the {n_best} best songs were never played"
    figure, axes = chart(title, "the song's true score, averaged over users", "times played")
    others = np.delete(np.arange(len(plays)), missed)
    axes.scatter(quality[others], plays[others], s=16, color=BLUE, alpha=0.6, label="a song")
    label = f"one of the best {n_best}, never played"
    axes.scatter(quality[missed], plays[missed], s=60, color=RED, marker="x", label=label)
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)
    axes.set_yticks([0, 1, 10, 100, 1000], ["0", "1", "10", "100", "1,000"])
    axes.legend(loc="upper left")
    return figure, (
        f"Plays against true score for {len(plays):,} songs. A few good songs have hundreds of "
        f"plays. Most songs lie on the line of no plays, among them {len(missed)} of the best."
    )


@picture
def coverage_by_round(runs: dict[int, Runs], opening: float) -> tuple[Figure, str]:
    figure, axes = chart(
        "Without random slots, coverage stays near where it began",
        _BANDS.format(len(runs[0].best)),
        "share of songs ever played",
    )
    for slots in _LOOKS:
        _curve(axes, runs[slots].coverage, slots)
    baseline(axes, opening, "expected from the opening alone")
    axes.set_ylim(0, 1)
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper left")
    ends = ", ".join(f"{runs[s].coverage[:, -1].mean():.0%} with {_name(s)}" for s in _LOOKS)
    return figure, f"Coverage by round. From about {opening:.0%}, it reaches {ends}."


@picture
def quality_by_round(runs: dict[int, Runs]) -> tuple[Figure, str]:
    figure, axes = chart(
        "One random slot starts behind and overtakes; three stay behind",
        _BANDS.format(len(runs[0].best)),
        "true quality of the lists (stars)",
    )
    for slots in _LOOKS:
        _curve(axes, runs[slots].shown, slots)
    baseline(axes, runs[0].best.mean(), "perfect lists")
    axes.legend(loc="lower right")
    ends = ", ".join(f"{runs[s].shown[:, -1].mean():.2f} with {_name(s)}" for s in _LOOKS)
    return figure, f"List quality rises by round, to {ends}. All stay well below perfect lists."


@picture
def learned_against_shown(runs: dict[int, Runs]) -> tuple[Figure, str]:
    figure, axes = chart(
        "The first random slot teaches most, and every slot has a price",
        "random slots in a list (bars: the middle 80% of runs)",
        "true quality in the last round (stars)",
    )
    slots = np.array(list(runs))
    for label, colour, marker, shift, last in (
        (
            "learned: the model's own top 10",
            ORANGE,
            "s--",
            0.04,
            [r.learned for r in runs.values()],
        ),
        ("shown: what users were given", BLUE, "o-", -0.04, [r.shown for r in runs.values()]),
    ):
        values = np.array(last)[:, :, -1]
        low, high = np.percentile(values, [10, 90], axis=1)
        axes.vlines(slots + shift, low, high, color=colour, linewidth=1.2)
        axes.plot(slots + shift, values.mean(axis=1), marker, color=colour, label=label)
    baseline(axes, runs[0].shown[:, -1].mean(), "no exploration")
    axes.legend(loc="lower left")
    return figure, (
        "Quality in the last round against the number of random slots. The model's own top 10 "
        "improves and levels off. The lists shown are best with one slot, and then get worse."
    )


@picture
def gains_by_case(gains: dict[str, Vector]) -> tuple[Figure, str]:
    figure, axes = chart(
        "The same random slot can be a gain or a loss",
        "gain from one random slot (stars a play; dot: a run, bar: the mean)",
        "the service",
    )
    for row, values in enumerate(gains.values()):
        spread = row + np.linspace(-0.18, 0.18, len(values))
        axes.scatter(values, spread, s=24, color=BLUE, alpha=0.7)
        axes.vlines(values.mean(), row - 0.33, row + 0.33, color=RED, linewidth=3)
    axes.axvline(0, color=GREY, linestyle="--", linewidth=1.4)
    axes.set_yticks(range(len(gains)), list(gains))
    axes.invert_yaxis()
    means = "; ".join(f"{name}, {values.mean():+.2f}" for name, values in gains.items())
    return figure, f"The gain from one random slot, a dot for each run. The means are: {means}."
