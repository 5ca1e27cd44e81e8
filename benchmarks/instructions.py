"""The instructions that the profiler adds to a program, in all its threads, by callgrind."""

import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from measuring import Figure, experiment, figures_from
from table import Row, at_most

PROGRAMS = {
    "typescript": "TypeScript",
    "markdown": "marked",
    "react": "React",
    "server": "an async server",
}
LOOPS = {"builtins": "builtin calls", "closures": "closures", "awaits": "awaits"}


def count(sampler: str, workload: str, interval: int = 0, *flags: str) -> tuple[int, float]:
    """The instructions, and the microseconds that they took under callgrind."""
    output = Path(f"callgrind.{workload}")
    callgrind = ["valgrind", "-q", "--tool=callgrind", "--instr-atstart=no", "--fair-sched=yes"]
    command = experiment(sampler, "count", workload, str(interval), *flags)
    figures = figures_from(*callgrind, f"--callgrind-out-file={output}", *command)
    total = re.search(r"^totals: (\d+)", output.read_text(encoding="utf-8"), re.MULTILINE)
    assert total
    return int(total[1]), figures["time"]


def rows_of(workload: str, native_time: float) -> list[Row]:
    plain, slow_time = count("none", workload)

    def added(title: str, limit: float | None, counted: tuple[int, float]) -> Row:
        percent = Figure([100 * (counted[0] / plain - 1)])
        target = None if limit is None else at_most(percent, limit, f"{limit} %")
        return Row(f"{(PROGRAMS | LOOPS)[workload]}, {title}", "%", percent, {}, target)

    # Time passes more slowly for the program, so the interval is stretched to match.
    interval = round(1000 * slow_time / native_time)
    is_real = workload in PROGRAMS
    rows = [
        added("attached", 0.2 if is_real else None, count("attached", workload)),
        added("recording at 1 kHz", 1 if is_real else 3, count("jsprof", workload, interval)),
    ]
    if workload == "awaits":
        rows.append(added("under a context", 10, count("jsprof", workload, 0, "context")))
    return rows


def instructions(_rounds: int) -> Iterator[Row]:
    names = [*PROGRAMS, *LOOPS]
    times = [figures_from(*experiment("none", "count", name, "0"))["time"] for name in names]
    with ThreadPoolExecutor(2) as pool:
        for rows in pool.map(rows_of, names, times):
            yield from rows
