"""What recording costs a program, beside V8's profiler, Datadog's and an empty signal."""

import json
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measuring import Figure, by_turns, cost_of, experiment, figures_from
from table import Row, against, at_most, number


def run(rounds: int, name: str, *samplers: str) -> list[dict[str, Figure]]:
    trials = {each: partial(figures_from, *experiment(each, name)) for each in samplers}
    return list(by_turns(rounds, trials).values())


def sampling(rounds: int) -> Iterator[Row]:
    ours, floor, v8 = run(2 * rounds + 1, "pause", "jsprof", "floor", "v8")
    for depth, times in ("10", 1.15), ("100", 1.3):
        ratio = ours[depth].median / floor[depth].median
        target = (f"{times}× the floor; is {ratio:.2f}×", ratio <= times)
        peers = {"empty signal": floor[depth], "V8": v8[depth]}
        yield Row(f"JS-thread time per sample, depth {depth}", "µs", ours[depth], peers, target)

    ours, v8 = run(2 * rounds + 1, "mostlyIdle", "jsprof", "v8")
    yield against("JS-thread time lost, app 10 % busy", "µs/s", ours["lost"], {"V8": v8["lost"]}, 5)
    ours, v8 = run(rounds, "idle", "jsprof", "v8")
    yield against("CPU of an idle process at 1 kHz", "µs/s", ours["cpu"], {"V8": v8["cpu"]})

    ours, v8 = run(rounds, "delivery", "jsprof", "v8")
    for interval, rate, least in ("1000", 1, 98), ("100", 10, 95):
        target = (f"{least} %", ours[interval].median >= least)
        yield Row(
            f"samples delivered at {rate} kHz", "%", ours[interval], {"V8": v8[interval]}, target
        )


def recording(rounds: int) -> Iterator[Row]:
    ours, v8, datadog = run(rounds, "typescript", "jsprof", "v8", "datadog")
    target = at_most(ours["bytes"], 120, "120 B")
    yield Row("memory per sample, TypeScript", "B", ours["bytes"], {"V8": v8["bytes"]}, target)
    known, v8_known = (each["bytes"] for each in run(rounds, "knownStacks", "jsprof", "v8"))
    yield Row(
        "memory per sample, known stacks", "B", known, {"V8": v8_known}, at_most(known, 8, "8 B")
    )

    starts = {"V8": v8["start"], "Datadog": datadog["start"]}
    yield against("start, with TypeScript loaded", "µs", ours["start"], starts, 100)
    stops = {"V8": v8["stop"], "Datadog": datadog["stop"]}
    target = at_most(ours["stop"], 1000, "1 ms")
    yield Row("JS-thread pause at stop", "µs", ours["stop"], stops, target, charted=True)
    yield against("stop and write, per node", "µs", ours["perNode"], {"V8": v8["perNode"]}, 10)
    peers = {"Datadog": datadog["perSample"]}
    yield against("stop and encode pprof, per sample", "µs", ours["perSample"], peers, 5)

    ours, datadog = run(rounds, "labelled", "jsprof", "datadog")
    target = at_most(ours["stop"], 1000, "1 ms")
    title = "a context in each sample"
    yield Row(f"pause at stop, {title}", "µs", ours["stop"], {"Datadog": datadog["stop"]}, target)
    peers = {"Datadog": datadog["perSample"]}
    yield against(f"stop and encode, {title}", "µs", ours["perSample"], peers, 5)


def calls(rounds: int) -> Iterator[Row]:
    def google_benchmark() -> dict[str, float]:
        command = ["bench-calls", "--benchmark_format=json", "--benchmark_min_time=0.1"]
        results = json.loads(subprocess.check_output(command))["benchmarks"]
        return {result["name"]: result["real_time"] for result in results}

    native = by_turns(rounds, {"": google_benchmark})[""]
    handler = native["handlerAtDepth/20"]
    yield Row("the handler's walk, depth 20", "ns", handler, {}, at_most(handler, 500, "500 ns"))
    yield Row("the handler's walk, depth 200", "ns", native["handlerAtDepth/200"])

    ours, datadog = run(rounds, "contexts", "jsprof", "datadog")
    ratio = ours["setContext"].median / ours["empty"].median
    peers = {"empty native call": ours["empty"], "Datadog": datadog["setContext"]}
    target = (f"1.5× an empty call; is {ratio:.2f}×", ratio <= 1.5)
    yield Row("JavaScript: `setContext`", "ns", ours["setContext"], peers, target)
    yield Row(
        "JavaScript: an empty host function",
        "ns",
        ours["emptyHost"],
        {"as a builtin": ours["empty"]},
    )
    detached = {"not attached": native["callIntoJavaScript/0"]}
    yield Row("C: `JS_Call` of an empty function", "ns", native["callIntoJavaScript/1"], detached)
    yield Row("C: `jsprof_set_labels`, two labels", "ns", native["setLabels"])
    yield Row("C: an idle scope", "ns", native["idleScope"])
    yield Row("C: `jsprof_mark`", "ns", native["mark"])
    yield Row("C++: a `ContextScope`", "ns", native["contextScope"])


def footprint(rounds: int) -> Iterator[Row]:
    Path("empty.js").write_text("", encoding="utf-8")
    trials = {
        "jsprof": partial(cost_of, "jsprof", "run", "-o", "empty.cpuprofile", "empty.js"),
        "qjs": partial(cost_of, "qjs", "--std", "empty.js"),
    }
    ours, qjs = (each["seconds"].times(1e3) for each in by_turns(10 * rounds, trials).values())
    target = at_most(ours, qjs.median + 5, f"within 5 ms; is {number(ours.median - qjs.median)}")
    yield Row("`jsprof run` on an empty script", "ms", ours, {"qjs": qjs}, target)

    sizes = [
        Path(str(shutil.which(f"bench-size-{each}"))).stat().st_size for each in ("with", "without")
    ]
    size = Figure([(sizes[0] - sizes[1]) / 1e3])
    yield Row("added to a stripped host", "KB", size, {}, at_most(size, 500, "500 KB"))
