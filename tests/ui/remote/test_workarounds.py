"""One test for each workaround, which fails without it."""

import asyncio
import gc
import os
import subprocess
import sys
import weakref

import pytest
from rich.segment import Segment
from textual._styles_cache import StylesCache
from textual._xterm_parser import XTermParser
from textual.color import Color
from textual.strip import Strip

from dirtyaces_tui.ui.remote import workarounds
from tests.support.demo_app import running, until


@pytest.fixture(autouse=True)
def installed():
    workarounds.install()


async def test_standard_streams_are_left_alone():
    streams = (sys.stdout, sys.stderr)
    async with running():
        assert (sys.stdout, sys.stderr) == streams


def test_no_cache_pins_a_parser_or_a_widget_s_lines():
    parser, lines = XTermParser(), StylesCache()
    assert [key.key for key in parser.feed("\x1b[1;5A")] == ["ctrl+up"]
    assert lines.get_inner_outer(Color(1, 2, 3), Color(4, 5, 6))[0].background == Color(4, 5, 6)
    references = [weakref.ref(parser), weakref.ref(lines)]
    del parser, lines
    gc.collect()
    assert [reference() for reference in references] == [None, None]


def test_an_uncut_strip_does_not_hold_itself():
    strip = Strip([Segment("abcd")])
    holders = sys.getrefcount(strip)
    assert [piece.text for piece in strip.divide([4])] == ["abcd"]
    assert [piece.text for piece in strip.divide([1, 4])] == ["a", "bcd"]
    assert sys.getrefcount(strip) == holders


async def test_apps_share_their_parsed_styles():
    async with running() as (_, first, _), running() as (_, second, _):
        assert first.stylesheet.rules[0] is second.stylesheet.rules[0]


async def test_an_app_with_a_message_in_hand_is_not_idle():
    async with running() as (_, app, _):
        await until(lambda: workarounds.is_idle(app))
        begun, finish = asyncio.Event(), asyncio.Event()

        async def slow():
            begun.set()
            await finish.wait()

        app.call_later(slow)
        await begun.wait()
        assert not workarounds.is_idle(app)
        finish.set()


def test_the_host_s_textual_variables_do_not_reach_players(pytestconfig):
    program = """
import asyncio
from tests.support.demo_app import running

async def main():
    async with running() as (window, app, _):
        await asyncio.sleep(0.3)
        window.type("player\\r")
        await window.shows("player>")
        print(app.said)

asyncio.run(main())
"""
    done = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | {"TEXTUAL_PRESS": "h,o,s,t", "TEXTUAL_SHOW_RETURN": "1"},
        cwd=pytestconfig.rootpath,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert done.stdout == "['player']\n", done.stderr


async def test_the_host_s_no_color_does_not_reach_players(monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with running(term="xterm-kitty") as (window, app, _):
        app.action_say("orange")
        await window.shows("orange")
        assert window.cell(0, 2).fg == "ff8700"


async def test_a_second_app_starts_beside_the_first(monkeypatch):
    if not hasattr(asyncio, "eager_task_factory"):
        # Textual looks for this name, so older Pythons can show that it is taken off again.
        def factory(loop, coroutine, **options):
            return asyncio.Task(coroutine, loop=loop, **options)

        monkeypatch.setattr(asyncio, "eager_task_factory", factory, raising=False)
    async with running(), running() as (second, _, _):
        assert "Welcome" in second.text
        assert asyncio.get_running_loop().get_task_factory() is None
