"""Prints a .cpuprofile that was sampled once a millisecond.

usage: timeline.py STACK=SAMPLES...
       timeline.py < LINES

A stack is frames joined by ';', root first. A frame is NAME or NAME@URL:LINE, and may hold
Python's string escapes. `FRAME*N` repeats a frame, with {} standing for its number.
"""

import json
import sys
from collections.abc import Iterator


def frames(stack: str) -> Iterator[str]:
    for text in stack.encode().decode("unicode_escape").split(";"):
        frame, _, repeats = text.partition("*")
        for number in range(int(repeats or 1)):
            yield frame.replace("{}", str(number))


def call_frame(frame: str) -> dict[str, object]:
    name, _, place = frame.partition("@")
    url, _, line = place.rpartition(":")
    return {
        "functionName": name,
        "url": url,
        "lineNumber": int(line or 0) - 1,
        "columnNumber": 0 if line else -1,
    }


def main() -> None:
    ids: dict[tuple[int, str], int] = {}
    samples: list[int] = []
    for burst in sys.argv[1:] or sys.stdin.read().splitlines():
        stack, _, count = burst.rpartition("=")
        node = 1
        for frame in frames(stack):
            node = ids.setdefault((node, frame), len(ids) + 2)
        samples += [node] * int(count)
    nodes = [{"id": 1, "callFrame": call_frame("(root)")}] + [
        {"id": node, "parent": parent, "callFrame": call_frame(frame)}
        for (parent, frame), node in ids.items()
    ]
    profile = {
        "nodes": nodes,
        "startTime": 1000,
        "endTime": 1000 * (len(samples) + 1),
        "samples": samples,
        "timeDeltas": [0] + [1000] * (len(samples) - 1),
    }
    print(json.dumps(profile))


main()
