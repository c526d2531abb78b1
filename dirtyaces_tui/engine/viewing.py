"""A door: a game as one seat sees it. The code is in view/."""

from dirtyaces_tui.engine.view.json_view import Json
from dirtyaces_tui.engine.view.viewer import Viewer

__all__ = ["Json", "Viewer"]
