"""Lesson 16: tuning on a log, pick × like, reasons, and the price of variety."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from mfcore.arrays import Matrix
from mfcourse.figures.canvas import BLUE, ORANGE, baseline, chart, panels, picture
from mfcourse.language import _


@picture
def tuning_curve(table: Sequence[Mapping[str, float]], popularity: float) -> tuple[Figure, str]:
    """The table that `tune` returns for `reg`, against the NDCG of popularity."""
    title = _("The best λ lies inside the range, so the search was wide enough")
    figure, axes = chart(title, "λ", _("validation NDCG at 10"))
    regs, ndcgs = [row["reg"] for row in table], [row["ndcg"] for row in table]
    axes.semilogx(regs, ndcgs, "o-", label=_("weighted ALS"))
    baseline(axes, popularity, _("popularity"))
    axes.set_xticks(regs, [f"{reg:g}" for reg in regs])
    axes.minorticks_off()
    axes.set_ylim(0, 1.1 * max(ndcgs))
    axes.legend(loc="lower left")
    listed = ", ".join(
        _("{ndcg:.3f} at {reg:g}").format(ndcg=ndcg, reg=reg)
        for reg, ndcg in zip(regs, ndcgs, strict=True)
    )
    return figure, _("NDCG against λ: {listed}. Popularity scores {popularity:.3f}.").format(
        listed=listed, popularity=popularity
    )


@picture
def hits_and_letdowns(results: Mapping[str, tuple[float, float]]) -> tuple[Figure, str]:
    """For each way to rank, its NDCG and the share of its watched offers that disappointed."""
    title = _("Pick × like has the best NDCG, and fewer let-downs than pick")
    figure, (left, right) = panels(title, 2, height=3.6, sharey=True)
    ndcgs, letdowns = np.transpose(list(results.values()))
    left.bar_label(left.barh(list(results), ndcgs, color=BLUE), fmt="%.3f", padding=3)
    right.bar_label(right.barh(list(results), 100 * letdowns, color=ORANGE), fmt="%.1f", padding=3)
    left.invert_yaxis()
    left.set_xlabel(_("NDCG at 10 (higher is better)"))
    right.set_xlabel(_("% let-downs (lower is better)"))
    for axes in left, right:
        axes.margins(x=0.18)
    listed = "; ".join(
        _("{name}: {n:.3f} and {bad:.1%}").format(name=name, n=n, bad=bad)
        for name, (n, bad) in results.items()
    )
    return figure, _("Bars of NDCG and of the share of let-downs. {listed}.").format(listed=listed)


@picture
def reasons(picks: Sequence[str], offers: Sequence[str], shares: Matrix) -> tuple[Figure, str]:
    """Each offer's score as a stack of shares. `shares` is picks × offers."""
    figure, axes = chart(
        _("Each score is a sum, and its largest term is the reason"), _("score"), ""
    )
    names = [offer.partition(" (")[0].rpartition(" - ")[2] for offer in offers]
    for n, pick in enumerate(picks):
        above, below = shares[:n].clip(min=0).sum(axis=0), shares[:n].clip(max=0).sum(axis=0)
        axes.barh(names, shares[n], left=np.where(shares[n] > 0, above, below), label=pick)
    axes.axvline(0, color="k", linewidth=0.8)
    axes.invert_yaxis()
    figure.legend(loc="outside lower center", ncols=len(picks), fontsize=12)
    largest = zip(names, shares.argmax(axis=0), strict=True)
    listed = "; ".join(
        _("{name}, mostly from {pick}").format(name=name, pick=picks[n]) for name, n in largest
    )
    return figure, _("A stacked bar for each offer, with a part for each pick. {listed}.").format(
        listed=listed
    )


@picture
def price_of_variety(results: Mapping[float, tuple[float, float]]) -> tuple[Figure, str]:
    """For each θ, the mean number of genres in a list, and NDCG."""
    title = _("The first extra genre is cheap, and each further one costs more")
    figure, axes = chart(title, _("genres in a list of ten, on average"), _("held-out NDCG at 10"))
    genres, ndcgs = np.transpose(list(results.values()))
    axes.plot(genres, ndcgs, "o-")
    for theta, point in results.items():
        axes.annotate(f"θ = {theta:g}", point, (0, -22), textcoords="offset points", ha="center")
    baseline(axes, ndcgs[0], _("no re-ranking"))
    axes.set_ylim(0, 1.15 * ndcgs.max())
    axes.margins(x=0.08)
    axes.legend(loc="lower left")
    listed = "; ".join(
        _("θ = {t:g}: {g:.1f} genres, {n:.3f}").format(t=t, g=g, n=n)
        for t, (g, n) in results.items()
    )
    return figure, _("NDCG against the number of genres in a list. {listed}.").format(listed=listed)
