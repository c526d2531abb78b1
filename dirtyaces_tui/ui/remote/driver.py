"""Textual's driver for a `Terminal`. It has no threads, and does nothing while nobody types."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.message import Message
from textual.message_pump import MessagePump

from dirtyaces_tui.rates import Meter
from dirtyaces_tui.ui.remote.keyboard import Keyboard, PasteTooLong
from dirtyaces_tui.ui.remote.workarounds import is_idle
from dirtyaces_tui.ui.terminal.device import Terminal

# Each resize lays out and repaints everything, and dragging a window's corner makes hundreds.
RESIZE_INTERVAL = 0.2
# Plain typing needs no pause between keys, but other apps need their turn.
KEYS_AT_ONCE = 16
# A handler that takes longer than this no longer holds up the keys behind it.
SETTLE_PATIENCE = 1.0


class CaughtUp(Message):
    """The terminal can take frames again."""


class RemoteDriver(Driver):
    def __init__(self, app: App[None], terminal: Terminal) -> None:
        super().__init__(app, size=terminal.size)
        self._terminal = terminal
        self._meter = Meter(terminal.limits.keys_per_second)
        self._reading: asyncio.Task[None] | None = None
        self._resizing: asyncio.TimerHandle | None = None
        self._next_resize = 0.0
        self._unsettled = 0

    def start_application_mode(self) -> None:
        self._terminal.take_over(self)
        self._reading = asyncio.create_task(self._read())

    def disable_input(self) -> None:
        for pending in (self._reading, self._resizing):
            if pending:
                pending.cancel()
        self._reading = self._resizing = None

    def stop_application_mode(self) -> None:
        self.disable_input()
        self._terminal.restore()

    def write(self, data: str) -> None:
        # A frame comes as one string, so there is nothing to gain by waiting for `flush`.
        if self._reading:
            self._terminal.write(data.encode("utf-8", "replace"))

    def send_message(self, message: Message) -> None:
        with self._app._context():
            self._app.post_message(message)

    def terminal_resized(self) -> None:
        if self._resizing is None:
            self._resizing = self._loop.call_at(self._next_resize, self._resize)

    def terminal_caught_up(self) -> None:
        self.send_message(CaughtUp())

    def terminal_closed(self) -> None:
        with self._app._context():
            self._app.exit()

    def _resize(self) -> None:
        self._resizing = None
        self._next_resize = self._loop.time() + RESIZE_INTERVAL
        self.send_message(events.Resize(self._terminal.size, self._terminal.size))

    async def _read(self) -> None:
        try:
            await self._read_to_end(Keyboard(self._terminal.limits.paste_length))
        except Exception as error:
            self._app._handle_exception(error)
        else:
            self._app.exit()

    async def _read_to_end(self, keyboard: Keyboard) -> None:
        # Keys typed ahead wait for the first screen.
        await self._settle(patience=None)
        while True:
            try:
                async with asyncio.timeout(keyboard.patience):
                    data = await self._terminal.read()
            except TimeoutError:
                # The delay may have been ours, and the rest of a paste would then be keys.
                if not self._terminal.has_unread():
                    await self._deliver(keyboard.give_up())
                continue
            if not data:
                await self._settle()
                return
            await self._deliver(keyboard.feed(data))

    async def _deliver(self, messages: Iterable[Message]) -> None:
        if self._unsettled and all(map(is_idle, self._route())):
            self._unsettled = 0
        for message in messages:
            if wait := self._meter.charge():
                await asyncio.sleep(wait)
            if self._unsettled >= KEYS_AT_ONCE:
                await self._settle()
            self._unsettled += 1 if self._is_plain_typing(message) else KEYS_AT_ONCE
            if isinstance(message, PasteTooLong):
                limit = self._terminal.limits.paste_length
                self._app.notify(f"That paste is over {limit:,} characters.", severity="warning")
            else:
                self.process_message(message)

    def _is_plain_typing(self, message: Message) -> bool:
        return (
            isinstance(message, events.Key)
            and message.is_printable
            and self._app.focused is not None
            and self._app.focused.check_consume_key(message.key, message.character)
        )

    def _route(self) -> list[MessagePump]:
        """The way of a key: from the app to the focused widget, and bubbling back up."""
        app = self._app
        if not app._screen_stack:
            return [app]
        return [app, *(app.focused or app.screen).ancestors_with_self]

    async def _settle(self, patience: float | None = SETTLE_PATIENCE) -> None:
        """Wait until the app has acted on the keys so far.

        A network delivers keys in bunches. Textual inserts a letter at once but acts on Backspace
        or Enter only after it has bubbled up to the app, by when later letters have overtaken it.
        So follow the key along its route, and then follow whatever message it gave rise to.
        """
        self._unsettled = 0
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                for _ in range(2):
                    for node in self._route():
                        await _reach(node)


async def _reach(node: MessagePump) -> None:
    reached = asyncio.Event()
    if node.post_message(events.Callback(reached.set)):
        await reached.wait()
