"""Runs programs that serve an inspector, and talks to them as a client would."""

import json
import os
import socket
import struct
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

from programs import PATIENCE, expect, running


def address_of(process: "subprocess.Popen[str]") -> str:
    return expect(process.stderr, r"ws://\S+")


class Connection:
    """An HTTP request of any shape and, if that was an upgrade, its WebSocket."""

    def __init__(self, url: str, path: str | None = None, **headers: str):
        parts = urlsplit(url)
        self.socket = socket.create_connection((parts.hostname, parts.port or 80), PATIENCE)
        self.input = self.socket.makefile("rb")
        fields = {"Host": parts.netloc}
        if path is None:
            fields |= {"Connection": "Upgrade", "Upgrade": "websocket"}
            fields |= {"Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
        fields |= {name.replace("_", "-"): value for name, value in headers.items()}
        lines = [f"GET {path or parts.path} HTTP/1.1", *(f"{k}: {v}" for k, v in fields.items())]
        self.socket.sendall("\r\n".join([*lines, "", ""]).encode())

    def status(self) -> int:
        """Reads the head of the answer."""
        status = int(self.input.readline().split()[1])
        while self.input.readline().strip():
            pass
        return status

    def answer(self) -> str:
        status = self.status()
        return f"{status} {'' if status == 101 else self.input.read().decode().strip()}"

    def send(self, text: str) -> None:
        data = text.encode()
        if len(data) < 126:
            head = struct.pack("!BB", 0x81, 0x80 | len(data))
        else:
            head = struct.pack("!BBQ", 0x81, 0xFF, len(data))
        self.socket.sendall(head + bytes(4) + data)

    def receive(self) -> Any:
        """The next message, or the code that the server closed with."""
        kind, size = self.input.read(2)
        if size >= 126:
            size = int.from_bytes(self.input.read(2 if size == 126 else 8), "big")
        data = self.input.read(size)
        if kind == 0x89:
            return self.receive()
        return int.from_bytes(data[:2], "big") if kind == 0x88 else json.loads(data)

    def call(self, method: str) -> Any:
        self.send(json.dumps({"id": 1, "method": method}))
        while "id" not in (message := self.receive()):
            pass
        return message

    def close(self) -> None:
        self.input.close()
        self.socket.close()


def session(url: str) -> Connection:
    connection = Connection(url)
    assert connection.status() == 101
    return connection


def script(name: str) -> str:
    return os.path.join(os.path.dirname(__file__), name)


@contextmanager
def inspected(name: str, *flags: str) -> Iterator[tuple["subprocess.Popen[str]", str]]:
    """One of the scripts beside this file, once it runs, and its inspector's address."""
    with running("jsprof", "run", "--inspect=127.0.0.1:0", *flags, script(name)) as program:
        url = address_of(program)
        expect(program.stdout, "ready")
        yield program, url
