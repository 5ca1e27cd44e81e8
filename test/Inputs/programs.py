"""Runs programs, and waits for what they say."""

import re
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

# Generous, since a loaded machine must slow a test down and never fail it.
PATIENCE = 120

# A shell's background job ignores these. Once handled here, children get the default action.
for inherited in signal.SIGINT, signal.SIGHUP:
    signal.signal(inherited, signal.default_int_handler)


def expect(stream: IO[str] | None, pattern: str) -> str:
    """Reads up to the first line that matches, and gives the match."""
    assert stream
    for line in stream:
        if match := re.search(pattern, line):
            return match[0]
    raise EOFError(f"the output ended before {pattern}")


def eventually(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.02)


@contextmanager
def running(*command: str) -> Iterator["subprocess.Popen[str]"]:
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(process: "subprocess.Popen[str]") -> None:
    """Ends a program's input, and prints the rest of its output and its status."""
    assert process.stdin and process.stdout and process.stderr
    process.stdin.close()
    status = process.wait(PATIENCE)
    print(f"{process.stdout.read()}{process.stderr.read()}status {status}")
