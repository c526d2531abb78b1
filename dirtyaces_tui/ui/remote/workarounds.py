"""Textual expects to be the only app in its process. These undo what follows from that.

They reach into its private parts, which is why its version is pinned. Each has a test that fails
without it, so after an upgrade the tests show which are still needed.
"""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import cache, lru_cache
from typing import Any

import textual.app
from textual import constants
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.css.stylesheet import Stylesheet
from textual.filter import ANSIToTruecolor
from textual.message_pump import MessagePump
from textual.strip import Strip


@cache
def install() -> None:
    """Apply those that hold for the whole process, once."""
    leave_standard_streams_alone()
    stop_caches_pinning_apps()
    stop_strips_holding_themselves()
    share_parsed_styles()
    ignore_textual_variables()


def leave_standard_streams_alone() -> None:
    """Apps do not end in the order they began, so `sys.stdout` would be left on a dead one."""
    _replace(textual.app, redirect_stdout=nullcontext, redirect_stderr=nullcontext)


def stop_caches_pinning_apps() -> None:
    """These methods are cached with `self` in the key, which keeps closed apps' parts alive."""
    _replace(XTermParser, _parse_extended_key=XTermParser._parse_extended_key.__wrapped__)
    # It never uses its first argument.
    inner_outer = StylesCache.get_inner_outer.__wrapped__
    shared = lru_cache(1024)(lambda base, background: inner_outer(None, base, background))
    _replace(StylesCache, get_inner_outer=staticmethod(shared))


def stop_strips_holding_themselves() -> None:
    """An uncut strip caches `[self]`, so every row drawn is left to the cycle collector."""
    divide = Strip.divide

    def divide_without_cycle(self: Strip, cuts: Iterable[int]) -> Sequence[Strip]:
        length = self.cell_length
        inside = [cut for cut in cuts if cut <= length]
        return [self] if inside == [length] else divide(self, inside)

    _replace(Strip, divide=divide_without_cycle)


def share_parsed_styles() -> None:
    """Each app parses all its CSS, twice, which is a third of a login and of what a seat holds."""
    parse = Stylesheet._parse_rules

    @lru_cache(maxsize=256)
    def parse_once(variables: tuple[tuple[str, str], ...], *source: Any, **options: Any) -> Any:
        return parse(Stylesheet(variables=dict(variables)), *source, **options)

    def parse_shared(self: Stylesheet, *source: Any, **options: Any) -> Any:
        return parse_once(tuple(self._variables.items()), *source, **options)

    _replace(Stylesheet, _parse_rules=parse_shared)


def is_idle(pump: MessagePump) -> bool:
    """Whether it waits for a message. An empty queue does not say so, for one may be in hand."""
    ready: Any = pump._message_queue.ready_event
    return bool(ready._waiters) and not ready.is_set()


def ignore_textual_variables() -> None:
    """A host's TEXTUAL_* variables would press keys, dim colours or save pictures for everyone."""
    _replace(
        constants,
        PRESS="",
        FILTERS="",
        SCREENSHOT_DELAY=-1,
        LOG_FILE=None,
        DEBUG=False,
        SHOW_RETURN=False,
        DISABLE_KITTY_KEY=False,
    )


def ignore_process_environment(app: textual.app.App[None]) -> None:
    """Each new app reads NO_COLOR and TEXTUAL, which are the host's and not the player's."""
    app._filters[:] = [each for each in app._filters if isinstance(each, ANSIToTruecolor)]
    app.no_color = False
    app.features = frozenset()
    app.devtools = app.css_monitor = None


def start_tasks_lazily() -> None:
    """From Python 3.12, `run_async` makes the loop start tasks eagerly, and later logins hang."""
    asyncio.get_running_loop().set_task_factory(None)


def _replace(owner: Any, **replacements: object) -> None:
    for name, replacement in replacements.items():
        # Raises if Textual no longer has it, where plain assignment would quietly do nothing.
        getattr(owner, name)
        setattr(owner, name, replacement)
