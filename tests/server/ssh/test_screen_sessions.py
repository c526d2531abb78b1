"""Screens as OpenSSH shows them."""

import gc
import signal
import weakref

from tests.support.demo_app import DemoApp
from tests.support.transport import eventually


def test_each_login_has_a_screen_of_its_own(start_server):
    server = start_server()
    ann = server.terminal("ann")
    ann.wait_for("ann is a guest")
    bo = server.terminal("bo", size=(100, 30))
    bo.wait_for("Size 100x30")
    ann.type("héllo 你好\n")
    bo.type("howdy\n")
    assert "howdy" not in ann.wait_for("Said <héllo 你好>")
    assert "héllo" not in bo.wait_for("Said <howdy>")
    assert sorted((each.login, each.address) for each in server.clients) == [
        ("ann", "127.0.0.1"),
        ("bo", "127.0.0.1"),
    ]


def test_resizing_redraws_up_to_the_limit(start_server):
    ann = start_server(terminal_columns=120).terminal()
    ann.wait_for("Size 80x24")
    ann.resize(100, 30)
    assert "ann is a guest" in ann.wait_for("Size 100x30")
    ann.resize(300, 30)
    ann.wait_for("Size 120x30")


def test_colour_follows_the_client_and_not_the_server(start_server, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("COLORTERM", "truecolor")
    server = start_server()
    rich = server.terminal(options=["-oSetEnv=COLORTERM=truecolor"])
    rich.wait_for("Size")
    plain = server.terminal()
    plain.wait_for("Size")
    assert b"38;2;" in rich.received
    assert b"38;5;" in plain.received
    assert b"38;2;" not in plain.received


def test_quitting_restores_the_terminal(start_server):
    ann = start_server().terminal()
    ann.wait_for("Size")
    assert not ann.emulator.is_restored
    ann.press("ctrl+q")
    assert ann.wait_for_exit() == 0
    assert ann.emulator.is_restored


def test_shutting_down_restores_every_terminal_and_says_why(start_server):
    server = start_server()
    terminals = [server.terminal("ann"), server.terminal("bo")]
    for terminal in terminals:
        terminal.wait_for("Size")
    server.shut_down()
    for terminal in terminals:
        assert terminal.wait_for_exit() == 1
        assert terminal.emulator.is_restored
        assert "The server is shutting down." in terminal.text


def test_a_stopped_client_does_not_hold_up_shutdown(start_server, monkeypatch):
    monkeypatch.setattr("dirtyaces_server.ssh.connection.PARTING_SECONDS", 0.1)
    server = start_server()
    ann = server.terminal()
    ann.wait_for("Size")
    ann.process.send_signal(signal.SIGSTOP)
    server.shut_down()
    assert server.clients == []


def test_a_crash_closes_one_screen_and_no_other(start_server):
    server = start_server()
    ann, bo = server.terminal("ann"), server.terminal("bo")
    ann.wait_for("Size")
    bo.wait_for("Size")
    ann.press("f2")
    assert ann.wait_for_exit() == 1
    assert "your screen hit a fault" in ann.text
    assert ann.emulator.is_restored
    bo.type("still here\n")
    bo.wait_for("Said <still here>")


def test_the_app_of_a_dropped_link_is_freed(start_server):
    apps = weakref.WeakSet()

    async def serve(client):
        apps.add(app := DemoApp(client.open_terminal()))
        return await app.serve()

    ann = start_server(serve=serve).terminal()
    ann.wait_for("Size")
    ann.type("hello\n")
    ann.wait_for("Said <hello>")
    assert len(apps) == 1
    ann.close()
    eventually(lambda: gc.collect() >= 0 and not apps)
