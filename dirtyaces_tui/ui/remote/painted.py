"""Widgets that go straight to the painter, and a screen that is made of them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

from textual.geometry import Region
from textual.screen import Screen
from textual.widget import Widget

from dirtyaces_tui.ui.remote.painter import Stroke

if TYPE_CHECKING:
    from dirtyaces_tui.ui.remote.app import RemoteApp


class Painted(Widget):
    """It can paint itself, which costs far less than the compositor and its timer.

    No other widget may overlap it. It is drawn in the usual way while a notification might.
    """

    def strokes(self, place: Region, *, whole: bool) -> Iterable[Stroke]:
        """All of it, or only what has changed since it was last asked."""
        raise NotImplementedError

    def paint_soon(self) -> None:
        cast("RemoteApp", self.app).paint_soon(self)


class PaintedScreen(Screen[None]):
    """For one that is covered by `Painted` widgets, and so has no need of the compositor."""

    def _compositor_refresh(self) -> None:
        app = cast("RemoteApp", self.app)
        if self is not app.screen or not app.is_uncovered:
            super()._compositor_refresh()
            return
        self._dirty_widgets.clear()
        self._compositor._dirty_regions.clear()
        for widget in self._compositor.visible_widgets:
            if isinstance(widget, Painted):
                app.paint_soon(widget, whole=True)
