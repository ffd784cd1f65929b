"""A real server of the test's own, on whichever transport this system has."""

import json
import os
import stat
import sys
import threading
from contextlib import ExitStack, closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskhand.core.errors import DeskhandError
from deskhand.core.paths import Paths
from deskhand.ipc import client as client_module
from deskhand.ipc import transport, wire
from deskhand.ipc.client import Client
from deskhand.ipc.server import Server
from tests.support.person import until

TIMEOUT = 30
posix = pytest.mark.skipif(sys.platform == "win32", reason="a pipe has an access list instead")


class Echo:
    def __init__(self):
        self.handled, self.watchers = [], []

    def __call__(self, request, connection):
        self.handled.append(request["op"])
        if request["op"] == "watch":
            self.watchers.append(connection)
            connection.receive()
            self.watchers.remove(connection)
            return None
        if request["op"] == "work":
            until(connection.interrupted)
            self.handled.append("interrupted")
        return {**request, "pid": connection.channel.peer().pid}


@pytest.fixture
def echo():
    handler = Echo()
    with closing(Server(Paths.current(), handler)) as server:
        server.start()
        yield handler


@pytest.fixture
def dial(echo):
    with ExitStack() as opened:
        yield lambda: opened.enter_context(closing(transport.connect(Paths.current().socket)))


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(wire, "STALL_TIMEOUT", 0.4)


def read_to_the_end(channel):
    heard = b""
    while more := channel.read(TIMEOUT):
        heard += more
    assert more == b"", "the server kept the connection open"
    return [json.loads(line) for line in heard.splitlines()]


def ask(**arguments):
    with Client.find() as client:
        return client.ask("echo", **arguments)


def test_a_long_request_and_its_answer_arrive_whole(echo):
    text = "żółw😀\n" * 100_000
    assert ask(text=text) == {"op": "echo", "text": text, "pid": os.getpid()}


def test_no_client_finds_a_server_that_has_closed():
    Server(Paths.current(), Echo()).close()
    assert Client.find() is None


@posix
def test_only_the_owner_may_open_the_files(echo):
    path = Paths.current().socket
    assert [stat.S_IMODE(place.stat().st_mode) for place in (path, path.parent)] == [0o600, 0o700]


@posix
def test_another_user_is_refused_on_both_sides_whatever_the_modes(echo, dial, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert "another user's" in read_to_the_end(dial())[0]["error"]
    with pytest.raises(DeskhandError, match="Another user's program"):
        Client.find()
    assert echo.handled == []


@pytest.mark.parametrize("line", [b"hello", b"[1]", b'"\xff"', b"[" * 100_000, b""], ids=range(5))
def test_a_malformed_line_is_refused_with_its_fix(echo, dial, line):
    channel = dial()
    channel.write(line + b'\n{"op": "echo"}\n', TIMEOUT)
    (refusal,) = read_to_the_end(channel)
    assert (refusal["status"], refusal["input_sent"], echo.handled) == ("invalid", False, [])
    assert "Write one" in refusal["error"]
    assert ask()


def test_an_endless_line_is_cut_off_at_the_limit(dial):
    channel, sent = dial(), 0
    with pytest.raises(OSError):
        while sent < 2 * wire.MAX_LINE_LENGTH:
            channel.write(b"x" * 2**20, TIMEOUT)
            sent += 2**20
    assert "over 16 MiB" in read_to_the_end(channel)[0]["error"]
    assert ask()


@pytest.mark.parametrize("said", [b"", b'{"op": ', b'{"op": "echo"}\n{"op": '])
def test_a_client_that_stalls_is_told_so(impatient, dial, said):
    channel = dial()
    channel.write(said, TIMEOUT)
    assert "No whole line came" in read_to_the_end(channel)[-1]["error"]


def test_a_trickle_of_bytes_buys_no_time(impatient, dial):
    channel = dial()
    with pytest.raises(OSError):
        for _ in range(TIMEOUT * 10):
            channel.write(b" ", TIMEOUT)
            threading.Event().wait(0.1)


def test_a_client_may_rest_between_requests(impatient, dial):
    channel = dial()
    connection = wire.Wire(channel)
    for _ in range(2):
        connection.send({"op": "echo"})
        assert "result" in connection.receive()
        assert channel.read(0.6) is None


def test_stalled_clients_hold_up_nobody(dial, monkeypatch):
    monkeypatch.setattr(wire, "STALL_TIMEOUT", 3600)
    for _ in range(50):
        dial().write(b'{"op": ', TIMEOUT)
    assert ask()


def test_a_watcher_that_never_reads_delays_no_sender_and_is_dropped(impatient, echo, dial):
    dial().write(b'{"op": "watch"}\n', TIMEOUT)
    (watcher,) = until(lambda: echo.watchers)
    watcher.send({"event": "x" * 2**22})  # far more than the system buffers
    assert until(lambda: not echo.watchers)
    with pytest.raises(OSError):
        watcher.send({})


def test_work_notices_that_its_client_has_gone(echo, dial):
    channel = dial()
    channel.write(b'{"op": "work"}\n', TIMEOUT)
    until(lambda: echo.handled)
    assert echo.handled == ["work"]
    channel.close()
    assert until(lambda: echo.handled == ["work", "interrupted"])


def test_the_server_outlasts_a_failed_accept(monkeypatch):
    listener = transport.listen(Paths.current().socket)
    accept, faults = listener.accept, [OSError("Too many open files")]

    def flaky():
        if faults:
            raise faults.pop()
        return accept()

    monkeypatch.setattr(listener, "accept", flaky)
    monkeypatch.setattr(transport, "listen", lambda path: listener)
    with closing(Server(Paths.current(), Echo())) as server:
        server.start()
        assert ask()


class Pieces:
    def __init__(self, data, size):
        self._pieces = [data[start : start + size] for start in range(0, len(data), size)]

    def read(self, timeout):
        return self._pieces.pop(0) if self._pieces else b""


@given(st.lists(st.dictionaries(st.text(), st.text()), max_size=4), st.integers(1, 40))
def test_messages_survive_any_split(messages, size):
    data = "".join(json.dumps(message) + "\n" for message in messages).encode()
    assert list(iter(wire.Wire(Pieces(data, size)).receive, None)) == messages


def test_a_daemon_that_hangs_is_not_waited_for_without_end(monkeypatch):
    monkeypatch.setattr(client_module, "INSTANT_TIMEOUT", 0.1)
    with closing(Server(Paths.current(), lambda _, connection: connection.receive())) as server:
        server.start()
        with Client.find() as client, pytest.raises(DeskhandError, match=f"{os.getpid()}.*deskhand stop"):
            client.ask("status")
