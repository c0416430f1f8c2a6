"""The look that all figures share, and how a figure reaches a notebook."""

import base64
import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce, wraps
from typing import Any, ParamSpec

import matplotlib as mpl
import numpy as np
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.layout_engine import ConstrainedLayoutEngine
from PIL import Image

from mfcore.arrays import Matrix
from mfcourse.figures.plotted import where_marks_lie
from mfcourse.language import _

# Okabe and Ito's colours, which stay distinct for colour-blind readers.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
GREY = "#666666"

_STYLE: dict[Any, Any] = {
    "font.size": 13,  # large enough for the back row
    "figure.titleweight": "bold",
    "axes.titlesize": 13,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY]),
    "legend.frameon": False,
    "lines.linewidth": 2.2,
}

_Arguments = ParamSpec("_Arguments")


@dataclass(frozen=True, repr=False)
class Picture:
    """A finished figure. It shows itself when it is the last line of a cell."""

    png: bytes
    title: str
    alt: str
    plotted: list[float]  # where its marks lie, for the tests to compare

    def __repr__(self) -> str:
        return f"<Figure: {self.title}>"

    def _repr_mimebundle_(self, **_options: object) -> tuple[dict[str, Any], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png).decode(), "text/plain": repr(self)}
        plotted = " ".join(f"{number:z.2f}" for number in self.plotted)
        return data, {"image/png": {"alt": self.alt}, "plotted": plotted}


def picture(draw: Callable[_Arguments, tuple[Figure, str]]) -> Callable[_Arguments, Picture]:
    """Make a function that returns (figure, alt text) draw in our style and return a Picture."""

    @wraps(draw)
    def styled(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> Picture:
        with mpl.rc_context(_STYLE):
            figure, alt = draw(*args, **kwargs)
            pixels = FigureCanvasAgg(figure).print_to_buffer()[0]
        image = Image.frombytes("RGBA", figure.canvas.get_width_height(), pixels).convert("RGB")
        file = io.BytesIO()
        # 256 colours make a saved notebook a third of the size.
        image.quantize(method=Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(
            file, "PNG"
        )
        return Picture(file.getvalue(), figure.get_suptitle(), alt, where_marks_lie(figure))

    return styled


def panels(title: str, n: int, height: float = 4.6, **options: Any) -> tuple[Figure, list[Axes]]:
    """A figure of `n` panels side by side, under a title that states its message."""
    layout = ConstrainedLayoutEngine(wspace=0.06)  # keeps a y-label off the panel to its left
    figure = Figure(figsize=(9.6, height), dpi=100, layout=layout)
    heading = figure.suptitle(title, parse_math=False)
    # A title that is too long for one line, as a translation may be, is set smaller.
    renderer = FigureCanvasAgg(figure).get_renderer()
    for size in range(15, 6, -1):
        heading.set_fontsize(size)
        if heading.get_window_extent(renderer).width < 0.98 * figure.bbox.width:
            break
    return figure, list(figure.subplots(1, n, squeeze=False, **options)[0])


def chart(title: str, xlabel: str, ylabel: str, height: float = 4.6) -> tuple[Figure, Axes]:
    """A figure of one panel with labelled axes."""
    figure, (axes,) = panels(title, 1, height)
    axes.set(xlabel=xlabel, ylabel=ylabel)
    return figure, axes


def baseline(axes: Axes, level: float, label: str) -> None:
    """A dashed line for the level to beat; it appears in the legend."""
    axes.axhline(level, color=GREY, linestyle="--", linewidth=1.4, label=label, zorder=1)


def with_thousands(n: float) -> str:
    """A whole number, such as 1,000. Where a comma marks decimals, the catalogue leaves it out."""
    return _("{number:,.0f}").format(number=n)


def joined(names: Iterable[str]) -> str:
    """The names with "and" between them."""
    return reduce(lambda a, b: _("{first} and {second}").format(first=a, second=b), names)


def number_grid(
    axes: Axes,
    values: Matrix,
    rows: Sequence[str],
    columns: Sequence[str],
    scale: tuple[float, float] = (1, 5),
    decimals: int = 0,
) -> AxesImage:
    """A small matrix with each value written in its cell, and "?" for NaN."""
    colours = mpl.colormaps["Blues"].with_extremes(bad="#FBE7B9")
    image = axes.imshow(
        values, cmap=colours, vmin=scale[0] - 0.15 * (scale[1] - scale[0]), vmax=scale[1]
    )
    for (u, i), value in np.ndenumerate(values):
        text = "?" if np.isnan(value) else f"{value:z.{decimals}f}".replace("-", "−")
        dark = value > scale[0] + 0.55 * (scale[1] - scale[0])
        axes.text(i, u, text, ha="center", va="center", size=16, color="w" if dark else "k")
    axes.set_xticks(range(len(columns)), columns)
    axes.set_yticks(range(len(rows)), rows)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return image
