"""Controls above a figure, which is also saved for readers who have no kernel."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from mfcourse.figures.canvas import Picture

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


class Demo:
    """Calls `draw(name=value, ...)` whenever one of the named controls changes.

    The controls flow in a row, unless `layout` arranges them. A ValueError from
    `draw` is shown under them, and the last good figure stays.
    """

    def __init__(
        self, draw: Callable[..., Picture], controls: dict[str, Any], layout: Any = None
    ) -> None:
        self._draw, self.controls = draw, controls
        self.image = widgets.Image(format="png", layout={"max_width": "100%", "width": "960px"})
        self.message = widgets.Label()
        layout = layout or widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        self._box = widgets.VBox([layout, self.message, self.image])
        self._redraw()
        for control in controls.values():
            control.style.description_width = "initial"
            if hasattr(control, "continuous_update"):
                control.continuous_update = False  # a drag would queue dozens of redraws
            control.observe(self._on_change, "value")

    def _redraw(self) -> None:
        self.picture = self._draw(**{name: c.value for name, c in self.controls.items()})
        self.image.value, self.message.value = self.picture.png, ""

    def _on_change(self, _: object) -> None:
        try:
            self._redraw()
        except ValueError as error:
            self.message.value = str(error)

    def _repr_mimebundle_(self, **_: object) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = self.picture._repr_mimebundle_()
        return data | {WIDGET_VIEW: self._box._repr_mimebundle_()[WIDGET_VIEW]}, metadata
