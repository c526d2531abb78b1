"""A door: the two ways a move can fail. The code is in public/errors.py."""

from dirtyaces_tui.engine.public.errors import Fault, Refusal, is_none, past_limit, too_deep

__all__ = ["Fault", "Refusal", "is_none", "past_limit", "too_deep"]
