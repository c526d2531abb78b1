"""A door: a game as one seat sees it. The code is in view/viewer.py."""

from dirtyaces_tui.engine.view.viewer import Json, Viewer

__all__ = ["Json", "Viewer"]
