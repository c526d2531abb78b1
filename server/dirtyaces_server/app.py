"""A server's whole life: open the store, listen, say how to join, and stop cleanly."""

import asyncio
import ipaddress
import logging
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import attrs
import watchfiles

from dirtyaces_server.access.admission import Admission
from dirtyaces_server.access.bans import Bans
from dirtyaces_server.admin import control_socket, data_folder
from dirtyaces_server.admin.commands import Host
from dirtyaces_server.limits import Limits
from dirtyaces_server.public_address import public_address
from dirtyaces_server.routes import Router
from dirtyaces_server.ssh.allow_list import AllowList
from dirtyaces_server.ssh.listener import Listener, listen
from dirtyaces_tui.crashes import log_crash
from dirtyaces_tui.language.diagnostics import RulesError
from dirtyaces_tui.table.lobby import Lobby, LobbyConfig
from dirtyaces_tui.table.rule_sets import RuleSet, RuleSets
from dirtyaces_tui.table.store import Store

logger = logging.getLogger(__name__)
# Rules that spin do so on a thread. The loop should not wait 5 ms for it at every turn.
_THREAD_SWITCH_SECONDS = 0.0005


@attrs.frozen(kw_only=True)
class Options:
    data: Path
    host: str = "127.0.0.1"
    port: int = 2222
    rules: tuple[Path, ...] = ()
    allow: Path | None = None
    public_address: str = ""
    limits: Limits = attrs.field(factory=Limits)
    lobby: LobbyConfig = attrs.field(factory=LobbyConfig)
    relay: str = ""
    notify_via: tuple[str, ...] = ()


@asynccontextmanager
async def running(options: Options) -> AsyncIterator[tuple[Listener, Lobby]]:
    """Raises StartupError or StoreError."""
    if options.public_address:
        public_address(options.public_address)
    config = _lobby_config(options)
    with data_folder.held(options.data) as path:
        lobby = Lobby(Store(path), RuleSets(options.rules), config)
        relaying = AsyncExitStack()
        try:
            router = Router(lobby)
            bans = Bans(await lobby.store.bans())
            allowed = AllowList(options.allow) if options.allow else None
            admission = Admission(options.limits, bans, allowed)
            listener = await listen(
                options.host,
                options.port,
                data_folder=options.data,
                admission=admission,
                serve=router.serve,
            )
            lobby.customs.ssh_line = _ssh_line(options, listener.port)
            loading = lobby.start(_load_games(lobby))
            stop_watching = asyncio.Event()
            lobby.start(_watch_rules(lobby, stop_watching))
            try:
                if options.relay:
                    await relaying.enter_async_context(_relaying(options, listener, lobby))
                async with control_socket.answering(options.data, Host(router, bans, admission)):
                    yield listener, lobby
            finally:
                loading.cancel()
                stop_watching.set()
                await listener.close()
        finally:
            # After the listener, whose farewells pass through the relay.
            await relaying.aclose()
            await lobby.close()


def _lobby_config(options: Options) -> LobbyConfig:
    if not options.notify_via:
        return options.lobby
    # Here, so that a host who sends no notices loads no web client.
    from dirtyaces_server.notices.courier import HttpCourier

    return attrs.evolve(options.lobby, courier=HttpCourier(options.notify_via, options.limits))


@asynccontextmanager
async def _relaying(options: Options, listener: Listener, lobby: Lobby) -> AsyncIterator[None]:
    """Opens the relay, and has every invitation name it."""
    from dirtyaces_server.ssh.relay import Relay, relay_login

    login = relay_login(options.relay)
    public = options.public_address or login.host
    relay = Relay(login, public_address(public).port or options.port, listener)
    await relay.open()
    try:
        lobby.config.ssh_line = _ssh_line(attrs.evolve(options, public_address=public), relay.port)
        yield
    finally:
        await relay.close()


async def serve_until_stopped(options: Options) -> None:
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    loop.set_exception_handler(_log_stray_crash)
    for each in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # Under nohup, a hang-up is meant to be ignored.
        if each != signal.SIGHUP or signal.getsignal(each) != signal.SIG_IGN:
            loop.add_signal_handler(each, stop.set)
    async with running(options) as (listener, lobby):
        print(_welcome(options, listener, lobby), flush=True)
        await stop.wait()
        logger.info("Stopping.")


async def ask_without_server(folder: Path, request: list[str]) -> str:
    data_folder.existing_store(folder)
    with data_folder.held(folder) as path:
        lobby = Lobby(Store(path), RuleSets())
        try:
            return await Host(Router(lobby), Bans(await lobby.store.bans())).answer(request)
        finally:
            await lobby.close()


def _log_stray_crash(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Logs a crash in place of asyncio, which would quote the exception and its arguments."""
    if error := context.get("exception"):
        log_crash(logger, "A background task", error)
    else:
        logger.error("A background task was lost.")


async def _load_games(lobby: Lobby) -> None:
    """Loads every game, so that the host hears of mistakes at once, and tables open quickly."""
    for game in lobby.shelf.library.games.values():
        try:
            await lobby.shelf.program(RuleSet(game))
        except RulesError as error:
            logger.warning("The game %s does not load.\n%s", game.name, error)


async def _watch_rules(lobby: Lobby, stop: asyncio.Event) -> None:
    if folders := lobby.shelf.folders:
        try:
            async for _ in watchfiles.awatch(*folders, stop_event=stop, debounce=400):
                await lobby.reread_rules()
        except OSError as error:
            logger.warning("The rule folders are not watched, only read when asked for: %s", error)


def _is_local(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _ssh_line(options: Options, port: int) -> str:
    host = socket.gethostname() if options.host in ("0.0.0.0", "::", "") else options.host
    if options.public_address:
        host, public_port = public_address(options.public_address)
        port = public_port or port
    return f"ssh {f'-p {port} ' if port != 22 else ''}{{user}}@{host}"


def _welcome(options: Options, listener: Listener, lobby: Lobby) -> str:
    lines = [
        f"Dirty Aces TUI is listening on {options.host}:{listener.port}. Ctrl+C stops it.",
        f"Players type, with their own name:  {lobby.ssh_line('ann')}",
    ]
    if options.relay:
        lines.append(f"They come through the relay {options.relay}, and see this host key.")
    elif _is_local(options.host) and not options.public_address:
        lines.append("Only this machine can connect. To let others in, add:")
        lines.append("  --host 0.0.0.0 --public-address YOUR.NAME.OR.ADDRESS")
    elif not options.public_address:
        lines.append("If friends know this machine by another name, add --public-address NAME.")
    lines.append(f"Host key: {listener.host_fingerprint}")
    lines.append(f"For clients with no Ed25519, ECDSA: {listener.ecdsa_fingerprint}")
    lines.append(f"Tables are kept in {options.data}")
    return "\n".join(lines)
